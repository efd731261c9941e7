"""Parts of dates, sums and differences, all on the clock of the run's zone."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import partial

from gooseneck_plugins.base.conventions import run_zone
from gooseneck_plugins.base.zones import DAY, FIRST, LAST, Zone, zone_named
from gooseneck_plugins.rows import Field, parser
from gooseneck_plugins.rows.calendars import ISO_WEEKS, day_of_year, months_later, weekday
from gooseneck_plugins.rows.instants import days_later, from_millis, ticks_of, to_millis
from gooseneck_plugins.rows.locales import locale_data
from gooseneck_plugins.rows.terms import Function, Term, apply, constant
from gooseneck_plugins.sdk import RowError
from gooseneck_plugins.steps.calculator import date_shortcuts as columns
from gooseneck_plugins.steps.calculator.arithmetic import quotient
from gooseneck_plugins.steps.calculator.operands import Functions, Operands

_SECOND, _MINUTE, _HOUR = 1000, 60_000, 3_600_000

Calculate = Callable[[Operands], Term]


def _part_in(zone: Zone, part: Callable[[datetime], int], shortcut: Function, x: Operands) -> Term:
    return apply(
        "Integer",
        lambda moment: part(zone.local(moment)),
        x.a.to("Date"),
        shortcut=partial(columns.part, zone, shortcut),
    )


def _part(part: Callable[[datetime], int], shortcut: Function) -> Calculate:
    return lambda x: _part_in(run_zone(), part, shortcut, x)


def _hour(x: Operands) -> Term:
    """The one part that is taken in the field's own time zone."""
    zone = zone_named(x.a.field.time_zone) if x.a.field.time_zone else run_zone()
    return _part_in(zone, lambda day: day.hour, lambda days: days.hour(), x)


def _week(x: Operands) -> Term:
    weeks = locale_data().weeks
    return _part_in(run_zone(), weeks.of_year, partial(columns.week_numbers, weeks), x)


def _midnight(x: Operands) -> Term:
    zone = run_zone()

    def midnight(moment: datetime) -> datetime:
        day = zone.local(moment)
        return zone.resolve(datetime(day.year, day.month, day.day))

    return apply("Date", midnight, x.a.to("Date"), shortcut=partial(columns.midnights, zone))


def _adding(add: Callable[[datetime, int, Zone], datetime], shortcut: Function) -> Calculate:
    def calculate(x: Operands) -> Term:
        names, zone = (x.a.field.name, x.b.field.name), run_zone()

        def checked(moment: datetime | None, count: int | None) -> datetime:
            if moment is None or count is None:
                name = names[moment is not None]
                raise RowError(f"field {name!r} is null, so the date cannot be moved", name)
            with suppress(OverflowError, ValueError):
                ticks = ticks_of(moved := add(moment, count, zone))
                if FIRST <= ticks + zone.offset_at(ticks) <= LAST:
                    return moved
            raise RowError(f"{zone.clock(moment)} moved by {count} is out of range", names[0])

        operands = x.a.to("Date"), x.b.to("Integer")
        return apply("Date", checked, *operands, shortcut=partial(shortcut, zone), takes_null=True)

    return calculate


def _adding_time(unit: int) -> Calculate:
    """Time that passes, which is not the wall clock's where that is put back or forward."""
    return _adding(
        lambda moment, count, zone: from_millis(to_millis(moment) + count * unit, zone),
        lambda _, dates, counts: columns.later(dates, counts, unit),
    )


def _add_clock_time(x: Operands) -> Term:
    name, zone = x.b.field.name, run_zone()

    def add(moment: datetime | None, clock: str | None, mask: str | None) -> datetime | None:
        if moment is None or not clock:
            return moment
        read = parser(Field(name, "Date", mask=mask or "HH:mm:ss", time_zone="UTC"))
        return from_millis(to_millis(moment) + to_millis(read(clock)), zone)

    mask = x.c.to("String") if x.calculation.c else constant("String", None)
    return apply("Date", add, x.a.to("Date"), x.b.to("String"), mask, takes_null=True)


def _on_clock(zone: Zone, moment: datetime) -> int:
    return to_millis(moment) + zone.offset_at(ticks_of(moment))


def _difference(unit: int) -> Calculate:
    def calculate(x: Operands) -> Term:
        zone = run_zone()
        return apply(
            "Integer",
            lambda end, start: quotient(_on_clock(zone, end) - _on_clock(zone, start), unit),
            x.a.to("Date"),
            x.b.to("Date"),
            shortcut=partial(columns.differences, zone, unit),
        )

    return calculate


def _working_days(zone: Zone, end: datetime, start: datetime) -> int:
    """Both ends count."""
    if end < start:
        return -_working_days(zone, start, end)
    weeks, rest = divmod(max(_on_clock(zone, end) - _on_clock(zone, start), 0) // DAY + 1, 7)
    first = weekday(zone.local(start))
    return weeks * 5 + sum((first + day) % 7 < 5 for day in range(rest))


FUNCTIONS: Functions = {
    "YEAR_OF_DATE": _part(lambda day: day.year, lambda days: days.year()),
    "YEAR_OF_DATE_ISO8601": _part(ISO_WEEKS.year, lambda days: days.iso_year()),
    "QUARTER_OF_DATE": _part(lambda day: (day.month + 2) // 3, lambda days: days.quarter()),
    "MONTH_OF_DATE": _part(lambda day: day.month, lambda days: days.month()),
    "WEEK_OF_YEAR": _week,
    "WEEK_OF_YEAR_ISO8601": _part(ISO_WEEKS.of_year, lambda days: days.week()),
    "DAY_OF_YEAR": _part(day_of_year, lambda days: days.ordinal_day()),
    "DAY_OF_MONTH": _part(lambda day: day.day, lambda days: days.day()),
    "DAY_OF_WEEK": _part(
        lambda day: (weekday(day) + 1) % 7 + 1, lambda days: days.weekday() % 7 + 1
    ),
    "HOUR_OF_DAY": _hour,
    "MINUTE_OF_HOUR": _part(lambda day: day.minute, lambda days: days.minute()),
    "SECOND_OF_MINUTE": _part(lambda day: day.second, lambda days: days.second()),
    "REMOVE_TIME_FROM_DATE": _midnight,
    "ADD_MONTHS": _adding(
        lambda moment, count, zone: zone.resolve(months_later(zone.clock(moment), count)),
        columns.months_later,
    ),
    "ADD_DAYS": _adding(days_later, columns.days_later),
    "ADD_HOURS": _adding_time(_HOUR),
    "ADD_MINUTES": _adding_time(_MINUTE),
    "ADD_SECONDS": _adding_time(_SECOND),
    "ADD_TIME_TO_DATE": _add_clock_time,
    "DATE_DIFF": _difference(DAY),
    "DATE_DIFF_HR": _difference(_HOUR),
    "DATE_DIFF_MN": _difference(_MINUTE),
    "DATE_DIFF_SEC": _difference(_SECOND),
    "DATE_DIFF_MSEC": _difference(1),
    "DATE_WORKING_DIFF": lambda x: apply(
        "Integer", partial(_working_days, run_zone()), x.a.to("Date"), x.b.to("Date")
    ),
}
