"""The numbers that the letters of a date mask stand for, and the clock time that they make."""

from collections.abc import Callable
from datetime import datetime, timedelta

from gooseneck_plugins.rows.calendars import (
    GREGORIAN_YEAR,
    Weeks,
    day_number,
    day_of_year,
    parts_of,
    weekday,
    weekday_in_month,
)

Parts = dict[str, int]

NUMBERS: dict[str, Callable[[datetime], int]] = {
    "y": lambda moment: moment.year,
    "M": lambda moment: moment.month,
    "d": lambda moment: moment.day,
    "H": lambda moment: moment.hour,
    "k": lambda moment: moment.hour or 24,
    "K": lambda moment: moment.hour % 12,
    "h": lambda moment: moment.hour % 12 or 12,
    "m": lambda moment: moment.minute,
    "s": lambda moment: moment.second,
    "S": lambda moment: moment.microsecond // 1000,
    "D": day_of_year,
    "F": weekday_in_month,
    "u": lambda moment: weekday(moment) + 1,
}
WEEK_NUMBERS = {"Y": Weeks.year, "w": Weeks.of_year, "W": Weeks.of_month}
PLAIN = {"y": 1970, "M": 1, "d": 1, "H": 0, "m": 0, "s": 0, "S": 0}
_RANGES = {"M": (1, 12), "H": (0, 23), "k": (1, 24), "K": (0, 11), "h": (1, 12), "m": (0, 59)}
_RANGES |= {"s": (0, 59), "S": (0, 999), "D": (1, 366), "u": (1, 7), "w": (1, 53), "d": (1, 31)}
_RANGES |= {"y": (1, 9999)}


def plain_clock(parts: Parts) -> datetime | None:
    """The shortcut for parts among `PLAIN` that need no rolling over."""
    year, month, day, hour, minute, second, millis = (PLAIN | parts).values()
    try:
        clock = datetime(year, month, day, hour, minute, second, millis * 1000)
    except (ValueError, OverflowError):
        return None
    return clock if year >= GREGORIAN_YEAR else None


def assemble(parts: Parts, weeks: Weeks, *, lenient: bool) -> datetime:
    """A naive datetime. Raises ValueError for parts that must fit together and do not."""
    if not lenient:
        for letter, number in parts.items():
            low, high = _RANGES.get(letter, (number, number))
            if not low <= number <= high:
                raise ValueError(letter)
    half_day = parts.get("K", 0 if parts.get("h") == 12 else parts.get("h", 0))
    half_day += 12 * parts.get("a", 0)
    time = timedelta(
        hours=parts.get("H", 0 if parts.get("k") == 24 else parts.get("k", half_day)),
        minutes=parts.get("m", 0),
        seconds=parts.get("s", 0),
        milliseconds=parts.get("S", 0),
    )
    year, month, day = parts_of(_day(parts, weeks) + time.days)
    # MySQL's 0000-00-00 rolls back to 2 BC. Such a year is held as the one that Java writes for it.
    clock = datetime(year if year > 0 else 1 - year, month, day) + time % timedelta(1)
    if not lenient:
        check(parts, clock, "MdDEu" if "d" in parts else "MD")
    return clock


def check(parts: Parts, moment: datetime, letters: str) -> None:
    """Raises ValueError if the moment has moved away from one of these parts."""
    for letter in parts.keys() & set(letters):
        if NUMBERS[letter.replace("E", "u")](moment) != parts[letter]:
            raise ValueError(letter)


def _day(parts: Parts, weeks: Weeks) -> int:
    year, month = parts.get("y", parts.get("Y", 1970)), parts.get("M", 1)
    if "d" in parts or not parts.keys() & set("DwWFEu"):
        return day_number(year, month, parts.get("d", 1))
    if "D" in parts:
        return day_number(year, 1, parts["D"])
    if "w" in parts:
        start = weeks.first_start(year) + 7 * (parts["w"] - 1)
    elif "W" in parts:
        start = weeks.first_start(year, month) + 7 * (parts["W"] - 1)
    else:
        start = day_number(year, month) + 7 * (parts.get("F", 1) - 1)
    return start + (parts.get("E", parts.get("u", weeks.first_day + 1)) - start) % 7
