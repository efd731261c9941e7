"""A formula's values, and how one kind is taken for another.

None stands only for an argument that is left out: reading a null field is an error value.
"""

from collections.abc import Iterable
from datetime import datetime, timedelta
from decimal import Decimal
from enum import IntEnum
from math import isfinite
from typing import Any, Self

from gooseneck_plugins.base.zones import DAY, MILLISECOND
from gooseneck_plugins.expressions.formula.arithmetic import quotient
from gooseneck_plugins.expressions.formula.errors import FormulaError
from gooseneck_plugins.expressions.formula.styles import read, styles
from gooseneck_plugins.expressions.values import text_of
from gooseneck_plugins.rows.calendars import clock_at, day_number, number_of
from gooseneck_plugins.rows.date_masks import date_mask
from gooseneck_plugins.rows.instants import local
from gooseneck_plugins.rows.number_masks import EXACT, java_double

DAY_ZERO = day_number(1900, 1)
NUMBERS = (Decimal, int, float)


class Flag(IntEnum):
    """A Boolean field's value, which is spelt in small letters, unlike that of a test."""

    false = 0
    true = 1


class Stamp(str):
    """A Timestamp field's value: its text, as in Kettle, but it still counts as a date."""

    moment: datetime

    @classmethod
    def of(cls, moment: datetime, text: str | None) -> Self:
        stamp = cls(text)
        stamp.moment = moment
        return stamp


class Moment(datetime):
    """What a function makes. Unlike a Date field's value, it is spelt in the locale's style."""

    @classmethod
    def of(cls, moment: datetime) -> Self:
        moment = local(moment)
        return cls.combine(moment, moment.timetz())

    def mask(self) -> str:
        return styles().moments[0]


class Day(Moment):
    def mask(self) -> str:
        return styles().days[0]


class Time(Moment):
    def mask(self) -> str:
        return styles().times[0]


def to_number(value: Any) -> Decimal:
    if type(value) is Decimal:
        return value
    if isinstance(value, int):
        return Decimal(value)
    if type(value) is float and isfinite(value):
        return Decimal(java_double(value))
    if (number := number_in(value)) is None:
        raise FormulaError(f"{'' if value is None else value!r} is not a number")
    return number


def number_in(value: Any) -> Decimal | None:
    """None if there is none. A date is its number of days since 1 January 1900."""
    if isinstance(value, str):
        value = value.moment if isinstance(value, Stamp) else read(value)
    if isinstance(value, datetime):
        return _days(value)
    is_number = isinstance(value, Decimal | int) or (type(value) is float and isfinite(value))
    return to_number(value) if is_number else None


def to_whole(value: Any) -> int:
    return value if type(value) is int else int(to_number(value))


def to_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, Flag):
        return value.name
    if isinstance(value, Decimal):
        return str(value or value.copy_abs())
    if isinstance(value, Moment):
        return date_mask(value.mask()).format(value)
    if isinstance(value, list):
        return ", ".join(map(to_text, flat(value)))
    if isinstance(value, bytes):
        raise FormulaError("a Binary value is not a text")
    return text_of(value)


def to_logical(value: Any) -> bool:
    if type(value) is str:
        if value.upper() not in ("TRUE", "FALSE"):
            raise FormulaError(f"{value!r} is neither true nor false")
        return value.upper() == "TRUE"
    return isinstance(value, NUMBERS) and bool(value)


def to_date(value: Any) -> datetime:
    if isinstance(value, datetime):
        return local(value)
    if isinstance(value, Stamp):
        return local(value.moment)
    if isinstance(value, str) and isinstance(moment := read(value), datetime):
        return moment
    return local(clock_at(DAY_ZERO, MILLISECOND * round(EXACT.multiply(to_number(value), DAY))))


def flat(values: Iterable[Any]) -> list[Any]:
    """With the items of arrays in the arrays' place."""
    return [item for one in values for item in (flat(one) if isinstance(one, list) else [one])]


def _days(moment: datetime) -> Decimal:
    clock = local(moment)
    days = 0 if isinstance(moment, Time) else number_of(clock) - DAY_ZERO
    if isinstance(moment, Day):
        return Decimal(days)
    time = timedelta(0, clock.second, clock.microsecond, 0, clock.minute, clock.hour)
    return EXACT.add(days, quotient(Decimal(time // MILLISECOND), Decimal(DAY)))
