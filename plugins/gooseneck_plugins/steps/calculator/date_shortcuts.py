"""The date functions for columns. Each gives None where it takes the exact function."""

from __future__ import annotations

from datetime import date
from typing import TYPE_CHECKING, Any

from gooseneck_plugins.base.zones import DAY, LAST, Zone
from gooseneck_plugins.rows.calendars import Weeks
from gooseneck_plugins.rows.instants import GREGORIAN_TICKS
from gooseneck_plugins.rows.terms import Function

if TYPE_CHECKING:
    import polars as pl

_CENTURY = 36_500 * DAY


def part(zone: Zone, of_clocks: Function, dates: pl.Series) -> Any:
    return of_clocks(_clocks(zone, dates).dt).cast(int) if _are_usual(dates) else None


def week_numbers(weeks: Weeks, clocks: Any) -> Any:
    """A week counts for the year of the day that decides it."""
    into_week = (clocks.weekday().cast(int) - 1 - weeks.first_day) % 7
    deciding = (clocks.date().cast(int) - into_week + 7 - weeks.least_days).cast(date)
    return (deciding.dt.ordinal_day() + 6) // 7


def midnights(zone: Zone, dates: pl.Series) -> pl.Series | None:
    return _instants(zone, _clocks(zone, dates).dt.truncate("1d")) if _are_usual(dates) else None


def differences(zone: Zone, unit: int, ends: pl.Series, starts: pl.Series) -> Any:
    if not (_are_usual(ends) and _are_usual(starts)):
        return None
    millis = _clocks(zone, ends).cast(int) - _clocks(zone, starts).cast(int)
    return millis.abs() // unit * millis.sign()


def later(dates: pl.Series, counts: pl.Series, unit: int) -> pl.Series | None:
    if not _stay_usual(dates, counts, unit):
        return None
    return (dates.cast(int) + counts * unit).cast(dates.dtype)


def days_later(zone: Zone, dates: pl.Series, counts: pl.Series) -> pl.Series | None:
    moved = later(dates, counts, DAY)
    if moved is None or zone.fixed:
        return moved
    wanted = _clocks(zone, dates).cast(int) + counts * DAY
    kept = (moved.cast(int) + wanted - _clocks(zone, moved).cast(int)).cast(dates.dtype)
    return kept.zip_with(_clocks(zone, kept).cast(int) // DAY == wanted // DAY, moved)


def months_later(zone: Zone, dates: pl.Series, counts: pl.Series) -> pl.Series | None:
    if not _stay_usual(dates, counts, 31 * DAY):
        return None
    return _instants(zone, _clocks(zone, dates).dt.offset_by(counts.cast(str) + "mo"))


def _are_usual(dates: pl.Series, margin: int = 0) -> bool:
    """Whether Polars' calendar is Java's for all of them."""
    return dates.cast(int).is_between(GREGORIAN_TICKS + margin, LAST - DAY - margin).all()


def _stay_usual(dates: pl.Series, counts: pl.Series, unit: int) -> bool:
    most = _CENTURY // unit
    is_near = _are_usual(dates, _CENTURY + 7 * DAY) and counts.is_between(-most, most).all()
    return is_near and not (dates.has_nulls() or counts.has_nulls())


def _clocks(zone: Zone, dates: pl.Series) -> pl.Series:
    from gooseneck_plugins.rows.zone_columns import clocks_of

    return clocks_of(zone, dates)


def _instants(zone: Zone, clocks: pl.Series) -> pl.Series:
    from gooseneck_plugins.rows.zone_columns import instants_of

    return instants_of(zone, clocks)
