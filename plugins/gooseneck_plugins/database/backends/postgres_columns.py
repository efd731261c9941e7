"""A large result as columns, made from the server's text. Importing this imports Polars."""

from collections.abc import Sequence
from operator import itemgetter
from typing import Any

import polars as pl

from gooseneck_plugins.database.columns import Column, read_values
from gooseneck_plugins.rows import Batch, Field, Layout, Row, Type
from gooseneck_plugins.rows.columns import DTYPES, series_of
from gooseneck_plugins.rows.zone_columns import made_instants

_FORMS: dict[object, str] = {10: "%Y-%m-%d", 19: "%Y-%m-%d %H:%M:%S"}
"""By the length of the longest text. These are read several times faster than a fraction."""


def columnar(layout: Layout, columns: Sequence[Column], rows: Sequence[Row]) -> Batch:
    values = (list(map(itemgetter(at), rows)) for at in range(len(columns)))
    return Batch.of_columns(layout, map(_series, columns, values))


def _series(column: Column, values: Sequence[Any]) -> pl.Series:
    type_ = column.field.type
    if column.read is not None:
        texts = series_of("String", values)
        read = _read(type_, texts)
        if read.null_count() == texts.null_count():
            return read
    return series_of(type_, read_values(column, values))


def _read(type_: Type, texts: pl.Series) -> pl.Series:
    """Null wherever it takes the exact reader, as for `infinity` or a time of day."""
    if type_ not in ("Date", "Timestamp"):
        return texts.cast(DTYPES[type_], strict=False)
    sample = texts.drop_nulls().first()
    has_offset = isinstance(sample, str) and not set(sample[19:]).isdisjoint("+-")
    form = _FORMS.get(texts.str.len_bytes().max(), "%Y-%m-%d %H:%M:%S%.f" + "%#z" * has_offset)
    moments = texts.str.to_datetime(form, time_unit="us", strict=False, cache=False)
    return made_instants(Field("", type_), moments)
