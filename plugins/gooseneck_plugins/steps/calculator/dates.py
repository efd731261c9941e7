"""Parts of dates, sums and differences."""

from __future__ import annotations

import time
from collections.abc import Callable
from datetime import date, datetime, timedelta
from typing import TYPE_CHECKING, Any

from gooseneck_plugins.rows import Field, parser
from gooseneck_plugins.rows.date_locales import Weeks
from gooseneck_plugins.rows.instants import from_millis, months_later, to_millis
from gooseneck_plugins.rows.terms import Function, Term, apply, constant
from gooseneck_plugins.sdk import RowError
from gooseneck_plugins.steps.calculator.arithmetic import quotient
from gooseneck_plugins.steps.calculator.operands import Functions, Operands

if TYPE_CHECKING:
    import polars as pl

_SECOND, _MINUTE, _HOUR, _DAY = 1000, 60_000, 3_600_000, 86_400_000
_MILLISECOND = timedelta(milliseconds=1)
_CENTURY_DAYS = 36_500

Calculate = Callable[[Operands], Term]


def _part(part: Callable[[datetime], int], shortcut: Function | None = None) -> Calculate:
    as_integers = shortcut and (lambda dates: shortcut(dates.dt).cast(int))
    return lambda x: apply("Integer", part, x.a.to("Date"), shortcut=as_integers)


def _hour(x: Operands) -> Term:
    """The one part that is taken in the field's own time zone."""
    if not x.a.field.time_zone:
        return _part(lambda day: day.hour, lambda days: days.hour())(x)
    hours = Field(x.a.field.name, "Date", mask="H", time_zone=x.a.field.time_zone)
    return apply("Integer", int, x.a.to("Date").described(hours).to("String"))


def _weeks(days: Any) -> Any:
    """The shortcut for columns of `Weeks().of_year`."""
    saturdays = (days.date().cast(int) + 6 - days.weekday() % 7).cast(int).cast(date)
    return (saturdays.dt.ordinal_day() + 6) // 7


def _adding(
    add: Callable[[datetime, int], datetime], shortcut: Function | None = None
) -> Calculate:
    def calculate(x: Operands) -> Term:
        names = x.a.field.name, x.b.field.name

        def checked(moment: datetime | None, count: int | None) -> datetime:
            if moment is None or count is None:
                name = names[moment is not None]
                raise RowError(f"field {name!r} is null, so the date cannot be moved", name)
            try:
                return add(moment, count)
            except (OverflowError, ValueError):
                raise RowError(f"{moment} moved by {count} is out of range", names[0]) from None

        operands = x.a.to("Date"), x.b.to("Integer")
        return apply("Date", checked, *operands, shortcut=shortcut, takes_null=True)

    return calculate


def _stays_in_range(dates: pl.Series, counts: pl.Series, unit: int) -> bool:
    """Shortcuts leave nulls, and the ends of the calendar, to the exact function."""
    most = _CENTURY_DAYS * _DAY // unit
    is_near = dates.dt.year().is_between(102, 9897) & counts.is_between(-most, most)
    return not (dates.has_nulls() or counts.has_nulls()) and is_near.all()


def _shifted(dates: pl.Series, counts: pl.Series, unit: int) -> pl.Series | None:
    if not _stays_in_range(dates, counts, unit):
        return None
    return (dates.cast(int) + counts * unit).cast(dates.dtype)


def _shifted_by_months(dates: pl.Series, counts: pl.Series) -> pl.Series | None:
    if not _stays_in_range(dates, counts, 31 * _DAY):
        return None
    return dates.dt.offset_by(counts.cast(str) + "mo")


def _adding_time(unit: int) -> Calculate:
    """Time that passes, which is not the wall clock's where that is put back or forward."""
    return _adding(
        lambda moment, count: from_millis(to_millis(moment) + count * unit),
        lambda dates, counts: (
            _shifted(dates, counts, unit) if time.tzname == ("UTC", "UTC") else None
        ),
    )


def _add_clock_time(x: Operands) -> Term:
    name = x.b.field.name

    def add(moment: datetime | None, clock: str | None, mask: str | None) -> datetime | None:
        if moment is None or not clock:
            return moment
        read = parser(Field(name, "Date", mask=mask or "HH:mm:ss", time_zone="UTC"))
        return from_millis(to_millis(moment) + to_millis(read(clock)))

    mask = x.c.to("String") if x.calculation.c else constant("String", None)
    return apply("Date", add, x.a.to("Date"), x.b.to("String"), mask, takes_null=True)


def _difference(unit: int) -> Calculate:
    def of_series(ends: pl.Series, starts: pl.Series) -> Any:
        millis = ends.cast(int) - starts.cast(int)
        return millis.abs() // unit * millis.sign()

    return lambda x: apply(
        "Integer",
        lambda end, start: quotient((end - start) // _MILLISECOND, unit),
        x.a.to("Date"),
        x.b.to("Date"),
        shortcut=of_series,
    )


def _working_days(end: datetime, start: datetime) -> int:
    """Both ends count."""
    if end < start:
        return -_working_days(start, end)
    weeks, rest = divmod((end - start).days + 1, 7)
    return weeks * 5 + sum((start.weekday() + day) % 7 < 5 for day in range(rest))


FUNCTIONS: Functions = {
    "YEAR_OF_DATE": _part(lambda day: day.year, lambda days: days.year()),
    "YEAR_OF_DATE_ISO8601": _part(lambda day: day.isocalendar().year, lambda days: days.iso_year()),
    "QUARTER_OF_DATE": _part(lambda day: (day.month + 2) // 3, lambda days: days.quarter()),
    "MONTH_OF_DATE": _part(lambda day: day.month, lambda days: days.month()),
    "WEEK_OF_YEAR": _part(Weeks().of_year, _weeks),
    "WEEK_OF_YEAR_ISO8601": _part(lambda day: day.isocalendar().week, lambda days: days.week()),
    "DAY_OF_YEAR": _part(lambda day: day.timetuple().tm_yday, lambda days: days.ordinal_day()),
    "DAY_OF_MONTH": _part(lambda day: day.day, lambda days: days.day()),
    "DAY_OF_WEEK": _part(lambda day: day.isoweekday() % 7 + 1, lambda days: days.weekday() % 7 + 1),
    "HOUR_OF_DAY": _hour,
    "MINUTE_OF_HOUR": _part(lambda day: day.minute, lambda days: days.minute()),
    "SECOND_OF_MINUTE": _part(lambda day: day.second, lambda days: days.second()),
    "REMOVE_TIME_FROM_DATE": lambda x: apply(
        "Date",
        lambda day: datetime(day.year, day.month, day.day),
        x.a.to("Date"),
        shortcut=lambda days: days.dt.truncate("1d"),
    ),
    "ADD_MONTHS": _adding(months_later, _shifted_by_months),
    "ADD_DAYS": _adding(
        lambda moment, count: moment + timedelta(count),
        lambda dates, counts: _shifted(dates, counts, _DAY),
    ),
    "ADD_HOURS": _adding_time(_HOUR),
    "ADD_MINUTES": _adding_time(_MINUTE),
    "ADD_SECONDS": _adding_time(_SECOND),
    "ADD_TIME_TO_DATE": _add_clock_time,
    "DATE_DIFF": _difference(_DAY),
    "DATE_DIFF_HR": _difference(_HOUR),
    "DATE_DIFF_MN": _difference(_MINUTE),
    "DATE_DIFF_SEC": _difference(_SECOND),
    "DATE_DIFF_MSEC": _difference(1),
    "DATE_WORKING_DIFF": lambda x: apply("Integer", _working_days, x.a.to("Date"), x.b.to("Date")),
}
