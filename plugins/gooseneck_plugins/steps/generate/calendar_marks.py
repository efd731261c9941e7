"""The starts and ends of days, weeks, months, quarters and years that Get System Info offers."""

from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial

Start = Callable[[datetime, int], datetime]
"""From today's midnight, the start of the period that is so many periods away."""

_MILLISECOND = timedelta(milliseconds=1)


def _day(today: datetime, away: int) -> datetime:
    return today + timedelta(away)


def _week(today: datetime, away: int) -> datetime:
    """Weeks start on Sunday."""
    return today + timedelta(7 * away - today.isoweekday() % 7)


def _months(size: int, today: datetime, away: int) -> datetime:
    year, month = divmod(((today.year * 12 + today.month - 1) // size + away) * size, 12)
    return datetime(year, month + 1, 1)


def _marks() -> dict[str, Callable[[datetime], datetime]]:
    periods: list[tuple[Start, list[str]]] = [
        (_day, ["yesterday", "today", "tomorrow"]),
        (_week, ["last week", "this week", "next week"]),
        (partial(_months, 1), ["last month", "this month", "next month"]),
        (partial(_months, 3), ["prev quarter", "this quarter", "next quarter"]),
        (partial(_months, 12), ["prev year", "this year", "next year"]),
    ]

    def mark(start: Start, away: int, earlier: timedelta, today: datetime) -> datetime:
        return start(today, away) - earlier

    marks: dict[str, Callable[[datetime], datetime]] = {}
    for start, names in periods:
        for away, name in enumerate(names, -1):
            for variant in ("", " us") if start is _week else ("",):
                marks[f"{name} start{variant}"] = partial(mark, start, away, timedelta())
                marks[f"{name} end{variant}"] = partial(mark, start, away + 1, _MILLISECOND)
            if start is _week:
                friday_night = timedelta(1) + _MILLISECOND
                marks[f"{name} open end"] = partial(mark, start, away + 1, friday_night)
    return marks


MARKS = _marks()
"""By Kettle's name, a function of today's midnight."""
