"""Matching rows with those of a table, and knowing which can be handled together."""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from datetime import datetime
from functools import partial
from typing import Any, Literal, NamedTuple

from gooseneck_plugins.database.statements import Clause, Convert, Slot
from gooseneck_plugins.database.tables import Table
from gooseneck_plugins.rows import Field, Row, Type, converter
from gooseneck_plugins.rows.fields import NUMERIC, TEMPORAL

Comparator = Literal[
    "=", "= ~NULL", "<>", "<", "<=", ">", ">=", "LIKE", "BETWEEN", "IS NULL", "IS NOT NULL"
]

_ANYTHING = object()
_NOT_ALPHANUMERIC = re.compile(r"[^0-9a-z]+")


class Match(NamedTuple):
    """A column compared with as many values as its comparator takes."""

    column: str
    comparator: Comparator
    slots: Sequence[Slot]

    @classmethod
    def equal(cls, slot: Slot, comparator: Comparator = "=") -> "Match":
        return cls(slot.column, comparator, [slot])


def clauses(table: Table, matches: Sequence[Match]) -> list[Clause]:
    for match in matches:
        table.field(match.column)  # SQLite would take an unknown quoted name for a string.
    return [_clause(table.quote(match.column), match) for match in matches]


def _clause(column: str, match: Match) -> Clause:
    if match.comparator == "= ~NULL":
        return Clause(f"({column} = ? OR ({column} IS NULL AND ? IS NULL))", [*match.slots] * 2)
    marks = " AND ".join("?" * len(match.slots))
    return Clause(f"{column} {match.comparator} {marks}", match.slots)


def separator(
    table: Table, matches: Sequence[Match], written: Sequence[Slot], *, inserts: bool
) -> Callable[[Sequence[Row]], Iterator[Sequence[Row]]]:
    """Cuts rows into runs in which writing one row cannot change what another finds.

    The rows of a run can be looked up all at once. Where that is in doubt, a run is one row.
    """
    sources = {slot.column.lower(): slot.at for slot in written}
    likenesses: list[tuple[int, Convert]] = []
    for column, comparator, slots in matches:
        source = sources.get(column.lower())
        is_kept = source == slots[0].at if slots and source is not None else source is None
        if not is_kept or (inserts and source is None):
            likenesses.clear()
            break
        if comparator in ("=", "= ~NULL") and (likeness := _likeness(table, slots[0])):
            likenesses.append((slots[0].at, likeness))

    def runs(rows: Sequence[Row]) -> Iterator[Sequence[Row]]:
        if len(rows) == 1 or not (likenesses and table.traits.plain):
            yield from ([row] for row in rows)
            return
        start = 0
        seen: set[Hashable] = set()
        was_wild = False
        for at, row in enumerate(rows):
            key = tuple([likeness(row[position]) for position, likeness in likenesses])
            is_wild = _ANYTHING in key
            if at and (key in seen or is_wild or was_wild):
                yield rows[start:at]
                start, seen = at, set()
            seen.add(key)
            was_wild = is_wild
        if rows:
            yield rows[start:]

    return runs


def _likeness(table: Table, slot: Slot) -> Convert | None:
    """Equal for any two values that the column may take for equal, as it rounds or ignores case."""
    kind, stored = slot.field.type, table.field(slot.column).type
    if kind == stored == "Integer":
        return lambda number: number
    if kind in NUMERIC and stored in NUMERIC:
        return lambda n: n if n is None or (abs(n) < 10**6 and n == int(n)) else _ANYTHING
    if kind in TEMPORAL and stored in TEMPORAL:
        return partial(_day, table.session.backend.on_clock(slot))
    if kind != "String" or stored != "String":
        return None
    is_exact = table.session.backend.compares_text_exactly

    def letters(text: str | None) -> object:
        if text and not text.isascii():
            return text.casefold().strip() if is_exact else _ANYTHING
        return _NOT_ALPHANUMERIC.sub("", (text or "").lower())

    return letters


def _day(on_clock: Convert, value: datetime | None) -> object:
    if value is None:
        return None
    moment = on_clock(value)
    may_round_up = (moment.hour, moment.minute) == (23, 59)
    return _ANYTHING if may_round_up else moment.toordinal()


def differ(left: Field, right: Field) -> Callable[[Any, Any], bool]:
    """Whether two values differ for Kettle, which converts the right to the type of the left."""
    target: Type = "Number" if (left.type, right.type) == ("Integer", "Number") else left.type
    if target == "Timestamp" and right.type == "Date":
        target = "Date"
    convert = converter(right, target)
    if target == "String":
        own = converter(left, target)
        return lambda one, other: (own(one) or None) != (convert(other) or None)
    return lambda one, other: bool(one != convert(other))
