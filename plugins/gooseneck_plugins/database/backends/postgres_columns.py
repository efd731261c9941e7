"""A large result as columns, made from the server's text. Importing this imports Polars."""

from collections.abc import Sequence
from operator import itemgetter
from typing import Any

import polars as pl

from gooseneck_plugins.database.columns import Column, read_values
from gooseneck_plugins.rows import Batch, Layout, Row, Type
from gooseneck_plugins.rows.columns import DTYPES, series_of

_DAY = r"\d{4}-\d\d-\d\d"
_MOMENT = rf"^{_DAY} \d\d:\d\d:\d\d(?:\.\d+)?"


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
    if type_ == "Timestamp" and (texts.str.len_bytes() == len("2000-01-01 00:00:00")).all():
        return texts + ".000000000"
    text = pl.first()
    is_day = text.str.contains(f"^{_DAY}$")
    is_usable = text.str.contains(rf"{_MOMENT}(?:[+-][\d:]+)?$")
    # The fraction, less its point and any offset, is padded to nanoseconds.
    rest = text.str.slice(19).str.replace(r"[+-].*", "").str.slice(1).str.pad_end(9, "0")
    packed: pl.Expr = (
        pl.when(is_usable)
        .then(text.str.head(19) + "." + rest)
        .when(is_day)
        .then(text + " 00:00:00.000000000")
    )
    if type_ == "Date":
        packed = packed.str.head(23).str.to_datetime("%Y-%m-%d %H:%M:%S.%3f", time_unit="ms")
    return texts.to_frame().select(packed).to_series()
