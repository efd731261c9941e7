"""The one place where rows become Polars columns and back. Importing it imports Polars."""

from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from typing import Any

import polars as pl

from gooseneck_plugins.rows.fields import Layout, Type
from gooseneck_plugins.rows.instants import Timestamp

DTYPES: dict[Type, pl.DataType] = {
    "None": pl.String(),
    "String": pl.String(),
    "Integer": pl.Int64(),
    "Number": pl.Float64(),
    "Date": pl.Datetime("ms"),
    "Boolean": pl.Boolean(),
    "Binary": pl.Binary(),
    # Polars has one scale for a whole decimal column, and no nanoseconds past the year 2262.
    # So these two travel as text, and are computed on as Python values.
    "BigNumber": pl.String(),
    "Timestamp": pl.String(),
}

_PACK: dict[Type, Callable[[Any], str]] = {"BigNumber": str, "Timestamp": Timestamp.pack}
_UNPACK: dict[Type, Callable[[str], Any]] = {"BigNumber": Decimal, "Timestamp": Timestamp.unpack}


def column(position: int) -> pl.Expr:
    """The field at a position of `Batch.frame`."""
    return pl.col(str(position))


def where(condition: pl.Series, series: pl.Series) -> pl.Series:
    """The series, with null wherever the condition is false."""
    return series if condition.all() else series.zip_with(condition, series.clear(1))


def series_of(type_: Type, values: Sequence[Any]) -> pl.Series:
    if pack := _PACK.get(type_):
        values = [None if value is None else pack(value) for value in values]
    return pl.Series(values=values, dtype=DTYPES[type_])


def values_of(type_: Type, series: pl.Series) -> list[Any]:
    values = series.to_list()
    if unpack := _UNPACK.get(type_):
        return [None if value is None else unpack(value) for value in values]
    return values


def frame_of_columns(columns: Iterable[pl.Series]) -> pl.DataFrame:
    return pl.DataFrame([series.alias(str(at)) for at, series in enumerate(columns)])


def frame_of_rows(layout: Layout, rows: Sequence[tuple[Any, ...]]) -> pl.DataFrame:
    return frame_of_columns(
        series_of(field.type, [row[at] for row in rows]) for at, field in enumerate(layout)
    )


def rows_of_frame(layout: Layout, frame: pl.DataFrame) -> list[tuple[Any, ...]]:
    columns = (values_of(field.type, series) for field, series in zip(layout, frame, strict=True))
    return list(zip(*columns, strict=True))
