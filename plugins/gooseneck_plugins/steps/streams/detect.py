from gooseneck_plugins.sdk import Batch, Field, GooseneckError, Settings, Step, setting, step


class DetectLastRow(Settings):
    result_field: str = setting("resultfieldname")


@step("DetectEmptyStream", effect="pure", sets=())
async def detect_empty_stream(settings: Settings, step: Step) -> None:
    """Detect empty stream: gives one row of nulls if no row comes, and otherwise nothing."""
    step.input.mixed = True
    step.declare(layout := await step.input.layout())
    async for _ in step.input:
        pass
    if not step.counts["read"]:
        await step.emit(Batch(layout, [(None,) * len(layout)]))


@step("DetectLastRow", effect="pure", sets=())
async def detect_last_row(settings: DetectLastRow, step: Step) -> None:
    """Identify last row in a stream: adds a flag that is true only in the last row."""
    if not settings.result_field:
        raise GooseneckError("the result field has no name", settings.at("result_field"))
    source = await step.input.layout()
    step.declare(layout := source.plus([Field(settings.result_field, "Boolean")]))
    last = Batch(source)
    async for batch in step.input:
        step.send(last.with_constants(layout, (False,)))
        await step.emit(batch[:-1].with_constants(layout, (False,)))
        last = batch[-1:]
    await step.emit(last.with_constants(layout, (True,)))
