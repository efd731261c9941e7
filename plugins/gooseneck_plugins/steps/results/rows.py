"""Copy rows to result and Get rows from result."""

from gooseneck_plugins.rows.batch import batches_of
from gooseneck_plugins.rows.specs import TypedField
from gooseneck_plugins.sdk import Layout, Settings, Step, setting, step


@step("RowsToResult", effect="pure", sets=(), role="keeps")
async def rows_to_result(settings: Settings, step: Step) -> None:
    """Copy rows to result: hands its rows to the next job entry, in place of the previous ones."""
    step.input.mixed = True
    step.declare(await step.input.layout())
    records = []
    async for batch in step.input:
        records += batch.records()
        await step.emit(batch)
    step.flow.rows = [*(step.flow.rows or ()), *records]


class RowsFromResult(Settings):
    fields: list[TypedField] = setting("fields/field", doc="The layout when there are no rows.")


@step("RowsFromResult", effect="pure", sets=(), role="recalls")
async def rows_from_result(settings: RowsFromResult, step: Step) -> None:
    """Get rows from result: the rows that the caller handed over, with their own fields."""
    await step.start()
    records = step.run.call.previous.rows
    if not records:
        step.declare(Layout(spec.field() for spec in settings.fields))
    for batch in batches_of(records):
        step.counts["read"] += len(batch)
        await step.emit(batch)
