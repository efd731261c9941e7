from gooseneck_plugins.rows.aggregates import COUNTS, PICKS, Aggregate, Subject, Totals, switched_on
from gooseneck_plugins.rows.compare import exactly
from gooseneck_plugins.rows.keys import Keys
from gooseneck_plugins.rows.rearranging import COLUMN_ROWS
from gooseneck_plugins.sdk import Batch, Layout, Step, step
from gooseneck_plugins.steps.grouping.settings import AggregateField, Grouping

_SUMS_ARE_NUMBERS = "KETTLE_COMPATIBILITY_MEMORY_GROUP_BY_SUM_AVERAGE_RETURN_NUMBER_TYPE"


@step("MemoryGroupBy", effect="pure", sets=())
async def memory_group_by(settings: Grouping, step: Step) -> None:
    """Memory group by: aggregates unsorted rows. Groups come in the order of their first rows."""
    source = await settings.input_layout(step)
    group = Layout().plus(map(source.field, settings.group_names))
    keys = Keys.named(step, source, settings.group_names, [exactly(field) for field in group])
    as_numbers = switched_on(step, _SUMS_ARE_NUMBERS)
    pairs = [(one, _aggregate(one, step, source, as_numbers)) for one in settings.aggregates]
    inheriting = PICKS if as_numbers else (*PICKS, "SUM", "AVERAGE")
    step.declare(layout := group.plus(one.field(source, made, inheriting) for one, made in pairs))

    firsts = [Subject(step, source, at).aggregate("FIRST_INCL_NULL") for at in keys.positions]
    totals = Totals(step, [*firsts, *(made for _, made in pairs)], keys=len(firsts))
    async for batch in step.input:
        totals.add(keys.frame(batch), batch)
    if step.counts["read"]:
        groups = Batch.of_columns(layout, totals.take())
        for start in range(0, len(groups), COLUMN_ROWS):
            await step.emit(groups[start : start + COLUMN_ROWS])
    elif settings.wants_a_row:
        counts = (0 if one.type in COUNTS else None for one in settings.aggregates)
        await step.emit(Batch(layout, [(*[None] * len(group), *counts)]))


def _aggregate(wanted: AggregateField, step: Step, source: Layout, as_numbers: bool) -> Aggregate:
    """Where this step differs from Group by."""
    if wanted.type == "COUNT_DISTINCT":
        return wanted.subject_in(step, source).distinct(of_none=0)
    if wanted.type in ("MIN", "LAST"):
        subject = wanted.subject_in(step, source)
        return subject.pick(wanted.type, subject.present)
    if wanted.type in ("SUM", "AVERAGE") and as_numbers:
        subject = wanted.subject_in(step, source)
        return subject.sum("Number") if wanted.type == "SUM" else subject.average("Number")
    return wanted.aggregate(step, source)
