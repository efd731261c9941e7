"""Lines of text from columns, as `Cell.writer` makes them from values. Imports Polars."""

from collections.abc import Sequence

import polars as pl

from gooseneck_plugins.rows.columns import frame_of_columns, series_of, values_of, where
from gooseneck_plugins.rows.convert_columns import convert_column
from gooseneck_plugins.rows.instants import SpelledDate
from gooseneck_plugins.sdk import Batch
from gooseneck_plugins.steps.text_output.cells import Cell


def line_column(cells: Sequence[Cell], separator: str, batch: Batch) -> pl.Series:
    frame = frame_of_columns(_texts(cell, batch) for cell in cells)
    return frame.select(pl.concat_str(pl.all(), separator=separator)).to_series()


def _texts(cell: Cell, batch: Batch) -> pl.Series:
    at, type_ = cell.position, cell.field.type
    if batch.has_rows and cell.field.lazy:
        days = [row[at] for row in batch.rows]
        if SpelledDate in map(type, days):
            return pl.Series(map(cell.writer(), days), dtype=pl.String)
    if batch.is_columnar:
        values = batch.frame.to_series(at)
    else:
        values = series_of(type_, [row[at] for row in batch.rows])
    if cell.empty_is_null:
        values = where(values != "", values)
    if write := cell.own_way:
        written = [None if one is None else write(one) for one in values_of(type_, values)]
        texts = pl.Series(written, dtype=pl.String)
    else:
        texts = convert_column(cell.field, "String", values)
    if cell.width >= 0:
        texts = cell.fitting.column(texts, cell.width)
    if texts.has_nulls():
        texts = texts.fill_null(cell.null_text)
    return cell.enclosing.column(texts) if cell.enclosing else texts
