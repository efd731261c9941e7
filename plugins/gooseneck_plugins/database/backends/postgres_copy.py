"""COPY, with Polars writing the text. Importing this imports Polars."""

import polars as pl

from gooseneck_plugins.base.zones import DAY, FIRST, LAST, Zone
from gooseneck_plugins.database.backends.base import Backend
from gooseneck_plugins.database.statements import Convert, Slot, Statement, converted, is_whole_day
from gooseneck_plugins.rows import Batch, Type
from gooseneck_plugins.rows.columns import series_of, values_of
from gooseneck_plugins.rows.fields import TEMPORAL
from gooseneck_plugins.rows.zone_columns import clocks_of, moments_of

_ROWS_AT_A_TIME = 2500
"""The server stores one part while the next is being written."""
_MOMENT = "%Y-%m-%d %H:%M:%S%.f+00"
_TEXTS = {"text", "character varying", "bpchar"}
_READS_AS_IT_CASTS: dict[Type, set[str]] = {
    "Integer": {"smallint", "integer", "bigint", "numeric", "double precision", *_TEXTS},
    "Number": {"double precision", "numeric"},
    "BigNumber": {"numeric", "double precision"},
    "Boolean": {"boolean"},
    "Binary": {"bytea"},
}
"""The columns that get the same value from a field's text as from a parameter. Text and dates
are sent as text either way."""


def copy_in(backend: Backend, into: str, statement: Statement, batch: Batch) -> bool:
    """False, with nothing done, if COPY might store other values than INSERT would."""
    if not all(map(_can_copy, statement.slots)):
        return False
    pairs = zip(statement.slots, statement.converters, strict=True)
    columns = [_column(backend, slot, convert, batch) for slot, (_, convert) in pairs]
    frame = pl.DataFrame([column.alias(str(at)) for at, column in enumerate(columns)])
    with backend.connection.cursor().copy(f"COPY {into} FROM STDIN (FORMAT csv)") as copy:
        for part in frame.iter_slices(_ROWS_AT_A_TIME):
            # Quoting all text keeps it apart from null, and from the line that ends the data.
            copy.write(
                part.write_csv(
                    include_header=False, quote_style="non_numeric", datetime_format=_MOMENT
                )
            )
    return True


def _can_copy(slot: Slot) -> bool:
    return slot.verbatim or slot.native in _READS_AS_IT_CASTS.get(slot.field.type, {slot.native})


def _column(backend: Backend, slot: Slot, convert: Convert | None, batch: Batch) -> pl.Series:
    field = slot.field
    if batch.is_columnar:
        series = batch.frame.to_series(slot.at)
    else:
        series = series_of(field.type, [row[slot.at] for row in batch.rows])
    if field.type in TEMPORAL and convert:
        return _moments(backend.zone_of(slot), slot, convert, series)
    if field.type == "Binary":
        return "\\x" + series.bin.encode("hex")
    if field.type == "Boolean":
        return series.cast(pl.Int8)
    if field.type == "Number" and slot.native == "numeric" and not slot.verbatim:
        # A cast keeps 15 digits, where the text would have 17.
        return series_of(
            "String", converted(converted(series.to_list(), convert), "{:.15g}".format)
        )
    if convert is None or field.type not in ("String", "Number"):
        return series
    if field.type == "String" and field.trim == "none":
        return series if convert("") == "" else series.set(series == "", None)
    return series_of(field.type, converted(values_of(field.type, series), convert))


def _is_inside(moments: pl.Series) -> bool:
    """Whether every clock shows a year that Polars writes as the server reads it."""
    return moments.dt.epoch("ms").is_between(FIRST + DAY, LAST - DAY).all()


def _moments(zone: Zone, slot: Slot, convert: Convert, series: pl.Series) -> pl.Series:
    """Datetimes are written with the offset 0, which a column with no zone ignores."""
    moments = moments_of(series, "us") if slot.field.type == "Timestamp" else series
    if not is_whole_day(slot) and _is_inside(moments):
        if slot.native in ("timestamp without time zone", "date"):
            return clocks_of(zone, moments)
        if slot.native == "timestamp with time zone":
            return moments.dt.replace_time_zone(None)
    return series_of("String", converted(values_of(slot.field.type, series), convert))
