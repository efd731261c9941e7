import polars as pl

from gooseneck_plugins.rows.rearranging import stacked
from gooseneck_plugins.sdk import Batch, GooseneckError, Layout, Raw, Settings, Step, setting, step


class Target(Settings):
    name: Raw = ""


class Flattener(Settings):
    field: Raw = setting("field_name")
    targets: list[Target] = setting("fields/field")


@step("Flattener", effect="pure", sets=())
async def flattener(settings: Flattener, step: Step) -> None:
    """Row flattener: puts a field's values in consecutive rows side by side, on the last one."""
    if not (width := len(settings.targets)):
        raise GooseneckError("no target field is given", settings.at("targets"))
    source = await step.input.layout()
    flattened = source.position(settings.field)
    kept = [at for at in range(len(source)) if at != flattened]
    targets = (source[flattened].renamed(one.name) for one in settings.targets)
    step.declare(layout := Layout(source[at] for at in kept).plus(targets))

    def flatten(batch: Batch) -> Batch:
        ends = (pl.int_range(0, len(batch), width, eager=True) + width).clip(upper_bound=len(batch))
        values = batch.columns[flattened].extend_constant(None, -len(batch) % width)
        added = [values.gather_every(width, offset) for offset in range(width)]
        return Batch.of_columns(
            layout, [*(batch.columns[at].gather(ends - 1) for at in kept), *added]
        )

    rest = Batch(source)
    async for batch in step.input:
        rest = stacked([rest, batch])
        if whole := len(rest) - len(rest) % width:
            await step.emit(flatten(rest[:whole]))
            rest = rest[whole:]
    if len(rest):
        await step.emit(flatten(rest))
