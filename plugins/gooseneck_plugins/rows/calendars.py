"""Java's calendar, which is Julian until 4 October 1582, and its ways of counting weeks.

A datetime holds the year, month and day that Java shows. So before that date Python's own
`toordinal`, `weekday` and arithmetic are some days off, and these functions take their place.
"""

from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

GREGORIAN_YEAR = 1583
"""From this year on, Python's calendar is Java's."""

_REFORM = date(1582, 10, 15).toordinal()


def day_number(year: int, month: int, day: int = 1) -> int:
    """Counted as `date.toordinal` does. The day may lie outside its month."""
    years, months = divmod(year * 12 + month - 3, 12)
    julian = 365 * years + years // 4 + (153 * months + 2) // 5 + day - 308
    gregorian = julian - years // 100 + years // 400 + 2
    return gregorian if gregorian >= _REFORM else julian


def number_of(day: date) -> int:
    if day.year >= GREGORIAN_YEAR:
        return day.toordinal()
    return day_number(day.year, day.month, day.day)


def parts_of(number: int) -> tuple[int, int, int]:
    """The year, month and day of a day's number. The year before 1 is 0."""
    if number >= _REFORM:
        return date.fromordinal(number).timetuple()[:3]
    years, rest = divmod(4 * (number + 307) + 3, 1461)
    months, rest = divmod(5 * (rest // 4) + 2, 153)
    year, month = divmod(years * 12 + months + 2, 12)
    return year, month + 1, rest // 5 + 1


def weekday(day: date) -> int:
    """Monday is 0."""
    return (number_of(day) - 1) % 7


def day_of_year(day: date) -> int:
    return number_of(day) - day_number(day.year, 1) + 1


def weekday_in_month(day: date) -> int:
    """2 for the second Friday of a month."""
    return (number_of(day) - day_number(day.year, day.month)) // 7 + 1


def days_in(year: int, month: int) -> int:
    return parts_of(day_number(year, month + 1) - 1)[2] if month < 12 else 31


def clock_at(number: int, time: timedelta = timedelta()) -> datetime:
    """A naive datetime, some time after the start of a day."""
    return datetime(*parts_of(number + time.days)) + time % timedelta(1)


def reformed(clock: datetime) -> datetime:
    """Java takes the ten days that October 1582 lacks for Julian ones, which lie ten days on."""
    if clock.year != 1582:
        return clock
    return clock.replace(*parts_of(number_of(clock)))


def rolled(
    year: int, month: int, day: int, hour: int = 0, minute: int = 0, second: int = 0, ms: int = 0
) -> datetime:
    """A naive datetime whose parts may overflow into the next larger one. Months count from 0."""
    time = timedelta(0, second, 0, ms, minute, hour)
    return clock_at(day_number(year, month + 1, day), time)


def months_later(clock: datetime, months: int) -> datetime:
    """On the same day of the month, or else the last."""
    year, month = divmod(clock.year * 12 + clock.month - 1 + months, 12)
    return clock.replace(year, month + 1, min(clock.day, days_in(year, month + 1)))


class Weeks(NamedTuple):
    """Weeks start on `first_day`, with Monday as 0. Week 1 has at least `least_days` days."""

    first_day: int = 6
    least_days: int = 1

    def first_start(self, year: int, month: int = 1) -> int:
        """The number of the day on which week 1 of a year or month starts."""
        return _first_start(self, year, month)

    def year(self, day: date) -> int:
        """The year that a day's week counts for."""
        number = number_of(day)
        is_early = number < self.first_start(day.year)
        return day.year - is_early + (number >= self.first_start(day.year + 1))

    def of_year(self, day: date) -> int:
        return (number_of(day) - self.first_start(self.year(day))) // 7 + 1

    def count_in(self, year: int) -> int:
        return (self.first_start(year + 1) - self.first_start(year)) // 7

    def of_month(self, day: date) -> int:
        return (number_of(day) - self.first_start(day.year, day.month)) // 7 + 1


ISO_WEEKS = Weeks(0, 4)


@lru_cache(maxsize=4096)
def _first_start(weeks: Weeks, year: int, month: int) -> int:
    number = day_number(year, month, weeks.least_days)
    return number - (number - 1 - weeks.first_day) % 7
