"""The starts and ends of days, weeks, months, quarters and years that Get System Info offers."""

from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial

from gooseneck_plugins.base.machine import ENGLISH
from gooseneck_plugins.rows.locales import locale_data

Start = Callable[[datetime, int], datetime]
"""From today's midnight, the start of the period that is so many periods away."""

_MILLISECOND = timedelta(milliseconds=1)


def _day(today: datetime, away: int) -> datetime:
    return today + timedelta(away)


def _week(locale: str, today: datetime, away: int) -> datetime:
    """Weeks start on the day that the locale has for it; by default, the run's."""
    return today + timedelta(7 * away - (today.weekday() - locale_data(locale).first_day) % 7)


def _months(size: int, today: datetime, away: int) -> datetime:
    year, month = divmod(((today.year * 12 + today.month - 1) // size + away) * size, 12)
    return datetime(year, month + 1, 1)


def _mark(start: Start, away: int, earlier: timedelta, today: datetime) -> datetime:
    return start(today, away) - earlier


def _marks() -> dict[str, Callable[[datetime], datetime]]:
    weeks, english_week = ["last week", "this week", "next week"], partial(_week, ENGLISH)
    periods: list[tuple[Start, list[str], str]] = [
        (_day, ["yesterday", "today", "tomorrow"], ""),
        (partial(_week, ""), weeks, ""),
        (english_week, weeks, " us"),
        (partial(_months, 1), ["last month", "this month", "next month"], ""),
        (partial(_months, 3), ["prev quarter", "this quarter", "next quarter"], ""),
        (partial(_months, 12), ["prev year", "this year", "next year"], ""),
    ]
    marks: dict[str, Callable[[datetime], datetime]] = {}
    for start, names, variant in periods:
        for away, name in enumerate(names, -1):
            marks[f"{name} start{variant}"] = partial(_mark, start, away, timedelta())
            marks[f"{name} end{variant}"] = partial(_mark, start, away + 1, _MILLISECOND)
            if start is english_week:
                friday_night = timedelta(1) + _MILLISECOND
                marks[f"{name} open end"] = partial(_mark, start, away + 1, friday_night)
    return marks


MARKS = _marks()
"""By Kettle's name, a function of today's midnight on the run's clock."""
