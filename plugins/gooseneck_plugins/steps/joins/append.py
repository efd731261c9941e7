from gooseneck_plugins.sdk import Raw, Settings, Step, setting, step
from gooseneck_plugins.steps.joins.layouts import require_alike


class Append(Settings):
    head_step: Raw = setting("head_name", inject="HEAD_STEP")
    tail_step: Raw = setting("tail_name", inject="TAIL_STEP")


@step("Append", effect="pure", sets=())
async def append(settings: Append, step: Step) -> None:
    """Append streams: all rows of one step, then all rows of another."""
    head, tail = step.input_from(settings.head_step), step.input_from(settings.tail_step)
    layout = None
    async for batch in head:
        layout = batch.layout
        await step.emit(batch)
    if layout is None:
        step.declare(layout := await tail.layout() or await head.layout())
    async for batch in tail:
        require_alike(layout, batch.layout)
        await step.emit(batch.relabelled(layout))
