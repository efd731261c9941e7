import polars as pl

from gooseneck_plugins.rows.keys import Keys
from gooseneck_plugins.rows.rearranging import picked, stacked, widened
from gooseneck_plugins.sdk import Field, GooseneckError, Raw, Settings, Step, setting, step
from gooseneck_plugins.steps.joins.layouts import require_alike
from gooseneck_plugins.steps.joins.sides import Side, meetings, open_sides

_OLD_WHEN_IDENTICAL = "KETTLE_COMPATIBILITY_MERGE_ROWS_USE_REFERENCE_STREAM_WHEN_IDENTICAL"


class MergeRows(Settings):
    reference_step: Raw = setting("reference", doc="Gives the old rows.")
    compare_step: Raw = setting("compare", doc="Gives the new rows.")
    keys: list[Raw] = setting("keys/key", inject="KEY_FIELDS")
    values: list[Raw] = setting("values/value", inject="VALUE_FIELDS")
    flag_field: Raw = setting(inject="FLAG_FIELD")


@step("MergeRows", effect="pure", sets=())
async def merge_rows(settings: MergeRows, step: Step) -> None:
    """Merge rows (diff): flags rows of two sorted inputs as identical, changed, new or deleted."""
    old = Side(step.input_from(settings.reference_step), settings.keys)
    new = Side(step.input_from(settings.compare_step), settings.keys)
    if not settings.flag_field:
        raise GooseneckError("the flag field has no name", settings.at("flag_field"))
    live = await open_sides([old, new])
    source = live[0].layout if live else old.layout or new.layout
    if live:
        require_alike(source, live[-1].layout)
    step.declare(layout := source.plus([Field(settings.flag_field)]))
    values = Keys.named(step, source, settings.values)
    prefers_old = (step.engine.globals.text(_OLD_WHEN_IDENTICAL) or "N").upper() != "N"

    async for before, after in meetings(step, [old, new]):
        rows, moved = stacked([side.batch for side in live]), after + len(old.batch)
        compared = values.frame(rows).to_struct()
        is_same = compared.gather(before).eq_missing(compared.gather(moved))
        flags = pl.select(
            pl.when(before.is_null())
            .then(pl.lit("new"))
            .when(after.is_null())
            .then(pl.lit("deleted"))
            .when(is_same)
            .then(pl.lit("identical"))
            .otherwise(pl.lit("changed"))
        ).to_series()
        takes_old = flags.is_in(["deleted", "identical"] if prefers_old else ["deleted"])
        await step.emit(widened(picked(rows, before.zip_with(takes_old, moved)), layout, [flags]))
