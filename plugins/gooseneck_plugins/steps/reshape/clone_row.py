import polars as pl

from gooseneck_plugins.rows.convert_columns import convert_column
from gooseneck_plugins.rows.rearranging import picked, spread, widened
from gooseneck_plugins.sdk import Batch, Field, GooseneckError, Raw, Settings, Step, setting, step


class CloneRow(Settings):
    clones: int = setting("nrclones", only_if="!clones_in_field")
    clones_in_field: bool = setting("nrcloneinfield")
    clones_field: Raw = setting("nrclonefield")
    add_flag: bool = setting("addcloneflag")
    flag_field: str = setting("cloneflagfield", only_if="add_flag", doc="False in the original.")
    add_number: bool = setting("addclonenum")
    number_field: str = setting("clonenumfield", only_if="add_number", doc="0 in the original.")


@step("CloneRow", effect="pure", sets=())
async def clone_row(settings: CloneRow, step: Step) -> None:
    """Clone row: follows each row with copies of it."""
    added = [Field(settings.flag_field, "Boolean")] * settings.add_flag
    added += [Field.made(settings.number_field, "Integer")] * settings.add_number
    if not all(field.name for field in added):
        raise GooseneckError("a new field has no name")
    step.declare(layout := (await step.input.layout()).plus(added))
    async for batch in step.input:
        clones = _clones(settings, batch)
        missing = clones.index_of(None)
        for rows, numbers in spread(clones[:missing].clip(lower_bound=0) + 1):
            columns = [numbers > 0] * settings.add_flag + [numbers] * settings.add_number
            await step.emit(widened(picked(batch, rows), layout, columns))
        if missing is not None:
            raise GooseneckError(f"field {settings.clones_field!r}: the number of clones is null")


def _clones(settings: CloneRow, batch: Batch) -> pl.Series:
    if not settings.clones_in_field:
        return pl.repeat(settings.clones, len(batch), dtype=pl.Int64, eager=True)
    at = batch.layout.position(settings.clones_field)
    return convert_column(batch.layout[at], "Integer", batch.columns[at])
