"""What a locale changes in a date: the names, and how weeks are counted."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date, datetime
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from babel import Locale

MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July", "August"),
    *("September", "October", "November", "December"),
)
DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")

Names = dict[str, tuple[Sequence[str], Sequence[str]]]
"""For each letter of a mask that stands for a name, the long and the short names."""

_ENGLISH: Names = {
    "M": (MONTHS, [name[:3] for name in MONTHS]),
    "E": (DAYS, [name[:3] for name in DAYS]),
    "a": (("AM", "PM"), ("AM", "PM")),
    "G": (("AD",), ("AD",)),
}


class Weeks(NamedTuple):
    """Weeks start on `first_day`, with Monday as 0. Week 1 has at least `least_days` days."""

    first_day: int = 6
    least_days: int = 1

    def first_start(self, year: int, month: int = 1) -> int:
        """The ordinal of the day on which week 1 of a year or month starts."""
        return self._start(date(year, month, self.least_days))

    def year(self, day: date) -> int:
        """The year that a day's week counts for."""
        return self._year_and_week(day)[0]

    def of_year(self, day: date) -> int:
        return self._year_and_week(day)[1]

    def count_in(self, year: int) -> int:
        # This day is always in the year's last week.
        return self.of_year(date(year, 12, 24 + self.least_days))

    def of_month(self, day: date) -> int:
        return (self._start(day) - self.first_start(day.year, day.month)) // 7 + 1

    def _year_and_week(self, day: date) -> tuple[int, int]:
        # The calendar repeats every 400 years. Near 2000, no week runs past Python's last date.
        alike = date(2000 + day.year % 400, day.month, day.day)
        deciding = date.fromordinal(self._start(alike) + 7 - self.least_days)
        days_before = deciding.toordinal() - date(deciding.year, 1, 1).toordinal()
        return day.year + deciding.year - alike.year, days_before // 7 + 1

    def _start(self, day: date) -> int:
        return day.toordinal() - (day.weekday() - self.first_day) % 7


def is_english(locale: str) -> bool:
    return locale.replace("-", "_").partition("_")[0].lower() in ("", "en")


def weeks_in(locale: str) -> Weeks:
    data = None if locale.lower() in ("", "en", "en_us") else _data(locale)
    return Weeks(data.first_week_day, data.min_week_days) if data else Weeks()


def names_in(locale: str) -> Names:
    data = None if is_english(locale) else _data(locale)
    if data is None:
        return _ENGLISH
    widths = "wide", "abbreviated"
    months, short_months = (_in_order(data.months["format"][width]) for width in widths)
    days, short_days = (_in_order(data.days["format"][width]) for width in widths)
    # Kettle runs on Java's older locale data, which differs from Unicode's in these ways.
    if data.language in ("de", "es", "pt", "sv"):
        short_months = [name[:3] for name in months]
    if data.language in ("da", "de", "sv"):
        short_days = [name[:2] for name in days]
    if data.language == "pt":
        months, days = ([name.capitalize() for name in names] for names in (months, days))
        short_days = [name[:3] for name in days]
    names = _ENGLISH | {"M": (months, short_months), "E": (days, short_days)}
    if data.language in ("ja", "ko", "zh"):
        halves = [data.day_periods["format"]["abbreviated"][half] for half in ("am", "pm")]
        names["a"] = halves, halves
    return names


def long_zone_name(moment: datetime, locale: str) -> str:
    from babel.dates import get_timezone_name

    if moment.tzname() == "UTC":
        return "Coordinated Universal Time"
    return get_timezone_name(moment, locale=_data(locale) or "en_US")


def _data(locale: str) -> Locale | None:
    """None for an unknown locale, which Java treats as English."""
    from babel import Locale, UnknownLocaleError

    parts = locale.replace("-", "_").split("_")
    for name in ("_".join(parts[:2]), parts[0]):
        try:
            return Locale.parse(name)
        except (UnknownLocaleError, ValueError):
            continue
    return None


def _in_order(names: dict[int, str]) -> list[str]:
    return [names[number] for number in sorted(names)]
