import polars as pl

from gooseneck_plugins.rows.compare import exactly
from gooseneck_plugins.rows.keys import Keys
from gooseneck_plugins.rows.rearranging import picked, stacked, widened
from gooseneck_plugins.runners.flow.cursor import read_at_least, runs_of
from gooseneck_plugins.sdk import Batch, Field, Raw, RowError, Settings, Step, setting, step


class ComparedField(Settings):
    name: Raw = ""
    ignore_case: bool = setting("case_insensitive", absent=True, aliases={"": True})


class Duplicates(Settings):
    reject_duplicates: bool = setting("reject_duplicate_row", doc="Send them down the error hop.")
    error_description: str = setting(only_if="reject_duplicates")

    def reject(
        self, step: Step, batch: Batch, which: pl.Series, names: list[str], code: str
    ) -> None:
        if self.reject_duplicates and step.rejects:
            error = RowError(self.error_description, ",".join(names), code)
            for row in picked(batch, which.arg_true()).rows:
                step.reject(batch.layout, row, error)


class UniqueRows(Duplicates):
    fields: list[ComparedField] = setting("fields/field", doc="By default, all.")
    count_rows: bool = False
    count_field: Raw = ""


class HashedField(Settings):
    name: Raw = ""


class UniqueRowsByHashSet(Duplicates):
    fields: list[HashedField] = setting("fields/field", doc="By default, all.")
    store_values: bool = setting(no_effect="values are always compared, not just hashes")


@step("Unique", effect="pure", sets=())
async def unique_rows(settings: UniqueRows, step: Step) -> None:
    """Unique rows: keeps the first of each run of equal rows, so its input should be sorted."""
    source = await step.input.layout()
    for one in settings.fields:
        field = source.field(one.name)._replace(ignore_case=one.ignore_case)
        source = source.replaced(source.position(one.name), field)
    counter = [Field.made(settings.count_field, "Integer", 10, 0)] * settings.count_rows
    step.declare(layout := source.plus(counter))
    names = [one.name for one in settings.fields]
    keys = Keys.named(step, source, names) if names else Keys(step, source, range(len(source)))

    firsts: list[Batch] = []
    async for runs in runs_of(step.input, keys):
        settings.reject(step, runs.batch, runs.places > 0, names, "UNR001")
        firsts.append(picked(runs.batch, (runs.places == 0).arg_true()))
        if runs.closed:
            sizes = [runs.places.gather(runs.ends) + 1] * settings.count_rows
            await step.emit(widened(stacked(firsts), layout, sizes))
            firsts = []


@step("UniqueRowsByHashSet", effect="pure", sets=())
async def unique_rows_by_hash_set(settings: UniqueRowsByHashSet, step: Step) -> None:
    """Unique rows (HashSet): keeps the first row of each key, and every key in memory."""
    step.declare(layout := await step.input.layout())
    names = [one.name for one in settings.fields]
    positions = list(map(layout.position, names) if names else range(len(layout)))
    keys = Keys(
        step, layout, positions, [exactly(layout[at]) for at in positions], keeps_empty=True
    )
    seen = keys.frame(Batch(layout))
    # All keys are hashed anew for each batch, so the batches grow with them.
    while batch := await read_at_least(step.input, len(seen) // 2):
        both = pl.concat([seen, keys.frame(batch)])
        is_first = both.to_struct().is_first_distinct()
        is_new, seen = is_first[len(seen) :], both.filter(is_first)
        settings.reject(step, batch, ~is_new, names, "UNRH001")
        await step.emit(picked(batch, is_new.arg_true()))
