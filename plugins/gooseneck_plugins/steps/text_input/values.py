"""From the cells of some lines to typed columns, and what to do with the lines that don't fit."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial

import polars as pl

from gooseneck_plugins.base.file_path import FilePath, location_in
from gooseneck_plugins.base.text import UNREADABLE, codec_name
from gooseneck_plugins.rows.columns import values_of
from gooseneck_plugins.rows.convert_columns import convert_column, try_column
from gooseneck_plugins.rows.instants import SpelledDate, clock
from gooseneck_plugins.sdk import Batch, Field, RowError, Step
from gooseneck_plugins.steps.text_input.ahead import map_ahead
from gooseneck_plugins.steps.text_input.hints import hint
from gooseneck_plugins.steps.text_input.lines import Cells, Lines
from gooseneck_plugins.steps.text_input.loose_cells import LooseCells

Split = Callable[[list[str]], Cells]
"""Gives a column of text for each field."""

Describe = Callable[[Field], str]


@dataclass
class Table:
    """A block of lines, read. A value that did not fit is null, and has an error for its row."""

    path: FilePath
    lines: Lines
    cells: list[pl.Series] = field(default_factory=list)
    columns: list[pl.Series] = field(default_factory=list)
    errors: dict[int, list[RowError]] = field(default_factory=lambda: defaultdict(list))
    overlong: Mapping[int, str] = field(default_factory=dict)
    doubts: list[tuple[str, int, str]] = field(default_factory=list)
    """A field, a row and a warning, for dates that were probably misread."""

    def row_numbers(self, first: int) -> pl.Series:
        return pl.int_range(first, first + len(self.lines), eager=True)

    def has_loose_number(self, row: int) -> bool:
        return any(error.is_loose_number for error in self.errors[row])

    def error_text(self, row: int, between: str) -> str:
        messages = between.join(error.message for error in self.errors[row])
        return f"{self.path}:{self.lines.numbers[row]}: {messages}"

    def good_rows(self, columns: list[pl.Series]) -> list[pl.Series]:
        if not self.errors:
            return columns
        good = ~self.row_numbers(0).is_in(list(self.errors))
        return [column.filter(good) for column in columns]


class Reader:
    """Reads one step's fields."""

    def __init__(self, step: Step, fields: Sequence[Field], encoding: str) -> None:
        self._step, self._fields = step, fields
        self._encoding = codec_name(encoding)
        self._doubted: set[str] = set()
        self.loose_cells = LooseCells(step, [one.name for one in fields])

    def tables(self, path: FilePath, blocks: Iterable[Lines], split: Split) -> Iterator[Table]:
        for table in map_ahead(partial(self._read, path, split), filter(None, blocks)):
            self._step.counts["input"] += len(table.lines)
            for row, message in self.loose_cells.judge(path, table.lines, table.overlong).items():
                # Its cells are shifted, so their own errors would only mislead.
                table.errors[row] = [RowError(message)]
            for name, row, doubt in table.doubts:
                if name not in self._doubted:
                    self._doubted.add(name)
                    self._step.warn(doubt, location_in(path, table.lines.numbers[row]))
            yield table

    async def emit(
        self, table: Table, batch: Batch, code: str = "", describe: Describe = lambda one: one.name
    ) -> None:
        """Bad rows take the error hop. With none, the first ends the step."""
        step, bad = self._step, sorted(table.errors)
        if not batch.layout:
            batch = Batch(batch.layout, [()] * len(table.lines))
        if bad and step.rejects is None:
            step.send(batch[: bad[0]])
            raise RowError(table.error_text(bad[0], "; ") + self._hint(table, bad[0]))
        rows = Batch.of_columns(batch.layout, batch.frame[bad]).rows if bad else []
        for at, row in zip(bad, rows, strict=True):
            failed = {error.field for error in table.errors[at]}
            names = ", ".join(describe(one) for one in self._fields if one.name in failed)
            error = RowError(table.error_text(at, ", "), names, code, len(table.errors[at]))
            error.is_loose_number = table.has_loose_number(at)
            step.reject(batch.layout, row, error)
        good = Batch.of_columns(batch.layout, table.good_rows(batch.columns)) if bad else batch
        await step.emit(self._with_spellings(table, good))

    def _read(self, path: FilePath, split: Split, lines: Lines) -> Table:
        table = Table(path, lines)
        table.cells, table.overlong = self._cells(table, split)
        pairs = zip(self._fields, table.cells, strict=True)
        table.columns = [self._column(table, one, cells) for one, cells in pairs]
        return table

    def _cells(self, table: Table, split: Split) -> Cells:
        """Unreadable bytes are an error only in the cells that are read."""
        try:
            return split(table.lines.texts)
        except UnicodeEncodeError:
            texts = table.lines.texts
        cells = split([text.replace(UNREADABLE, "\ufffd") for text in texts])
        message = f"the line has bytes that are not {self._encoding}; set the step's encoding"
        marked = (one.str.contains("\ufffd").arg_true() for one in cells.columns)
        for row in set().union(*marked):
            if UNREADABLE in texts[row]:
                table.errors[row].append(RowError(message))
        return cells

    def _column(self, table: Table, one: Field, cells: pl.Series) -> pl.Series:
        as_text = one._replace(type="String", in_file=True)
        column, misfits = try_column(as_text._replace(lenient_date=False), one.type, cells)
        if misfits and one.lenient_date and one.type in ("Date", "Timestamp"):
            doubtful = misfits
            column, misfits = try_column(as_text, one.type, cells)
            for row in sorted(doubtful.keys() - misfits.keys())[:1]:
                table.doubts.append(
                    (one.name, row, _doubt(one, cells[row], _value(one, column, row)))
                )
        if one.type == "Date" and (least := column.arg_min()) is not None:
            row = least
            earliest = _value(one, column, row)
            if earliest.year < 100 and f"{earliest.year:04}" not in cells[row]:
                table.doubts.append((one.name, row, _doubt(one, cells[row], earliest)))
        for row, error in misfits.items():
            table.errors[row].append(error)
        return column

    def _hint(self, table: Table, row: int) -> str:
        names = [error.field for error in table.errors[row] if not error.is_loose_number]
        pairs = zip(self._fields, table.cells, strict=True)
        hints = (hint(one, cells[row]) for one, cells in pairs if one.name in names and cells[row])
        return next(filter(None, hints), "")

    def _with_spellings(self, table: Table, batch: Batch) -> Batch:
        """Under lazy conversion, a date is written as it was read."""
        spelled = {}
        for at, one in enumerate(self._fields):
            if one.lazy and one.trim == "none":
                texts, days = table.good_rows([table.cells[at], table.columns[at]])
                if (convert_column(one, "String", days) != texts).any():
                    spelled[at] = _spelled(one, texts, days)
        if not spelled:
            return batch
        pairs = enumerate(zip(batch.layout, batch.columns, strict=True))
        columns = (spelled.get(at) or values_of(one.type, column) for at, (one, column) in pairs)
        return Batch(batch.layout, list(zip(*columns, strict=True)))


def as_read(fields: Iterable[Field], lazy: bool) -> list[Field]:
    """The fields of CSV and Fixed file input remember how they were read."""
    return [one._replace(lazy=lazy and one.type == "Date", read_mask=one.mask) for one in fields]


def _spelled(one: Field, texts: pl.Series, days: pl.Series) -> list[SpelledDate | None]:
    firsts = texts.arg_unique()
    pairs = zip(texts.gather(firsts), values_of("Date", days.gather(firsts)), strict=True)
    known = {text: SpelledDate.of(day, text, one.mask) for text, day in pairs if day}
    return list(map(known.get, texts.to_list()))


def _value(one: Field, column: pl.Series, row: int) -> datetime:
    moment: datetime = values_of(one.type, column.slice(row, 1))[0]
    return moment


def _doubt(one: Field, text: str, moment: datetime) -> str:
    message = f"field {one.name!r}: the mask {one.mask!r} reads {text!r} as {clock(moment)}"
    return message + hint(one, text)
