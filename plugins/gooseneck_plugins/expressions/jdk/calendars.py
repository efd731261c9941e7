from __future__ import annotations

from copy import copy
from datetime import datetime

from gooseneck import Context
from gooseneck.errors import UnsupportedError
from gooseneck_plugins.expressions.classes import Int, java_class
from gooseneck_plugins.expressions.jdk.dates import now
from gooseneck_plugins.expressions.jdk.errors import JavaError
from gooseneck_plugins.expressions.jdk.locales import Locale, TimeZone, locale_name
from gooseneck_plugins.expressions.values import compare
from gooseneck_plugins.rows.calendars import (
    Weeks,
    day_number,
    day_of_year,
    days_in,
    months_later,
    rolled,
    weekday,
    weekday_in_month,
)
from gooseneck_plugins.rows.instants import days_later, from_millis, to_millis
from gooseneck_plugins.rows.locales import locale_data

# The fields that are stored, in the order of `rolled`.
_STORED = 1, 2, 5, 11, 12, 13, 14
_DAYS = {3: 7, 4: 7, 5: 1, 6: 1, 7: 1, 8: 7}
_WEEKS = 3, 4, 8
_MILLISECONDS = {9: 43_200_000, 10: 3_600_000, 11: 3_600_000, 12: 60_000, 13: 1000, 14: 1}
_LIMITS = {0: 1, 1: 292_278_994, 2: 11, 7: 7, 9: 1, 10: 11, 11: 23, 12: 59, 13: 59, 14: 999}
_LIMITS |= {15: 50_400_000, 16: 7_200_000}


def _check_field(field: int) -> None:
    if not 0 <= field <= Calendar.DST_OFFSET:
        in_java = f"Index {field} out of bounds for length 17"
        raise JavaError(f"there is no field {field}", "lang.ArrayIndexOutOfBounds", in_java)


class Calendar:
    """A lenient Gregorian calendar. It takes a time zone and a locale, or a year, month and day."""

    ERA, YEAR, MONTH, WEEK_OF_YEAR, WEEK_OF_MONTH, DATE, DAY_OF_YEAR, DAY_OF_WEEK = range(8)
    DAY_OF_WEEK_IN_MONTH, AM_PM, HOUR, HOUR_OF_DAY, MINUTE, SECOND, MILLISECOND = range(8, 15)
    DAY_OF_MONTH, ZONE_OFFSET, DST_OFFSET, AM, PM = 5, 15, 16, 0, 1
    SUNDAY, MONDAY, TUESDAY, WEDNESDAY, THURSDAY, FRIDAY, SATURDAY = range(1, 8)
    JANUARY, FEBRUARY, MARCH, APRIL, MAY, JUNE = range(6)
    JULY, AUGUST, SEPTEMBER, OCTOBER, NOVEMBER, DECEMBER = range(6, 12)

    def __init__(self, context: Context, *given: TimeZone | Locale | int) -> None:
        self._context = context
        self._zone = next((one for one in given if isinstance(one, TimeZone)), TimeZone())
        locale = next((one for one in given if isinstance(one, Locale)), None)
        weeks = locale_data(locale_name(locale)).weeks
        self._first_day, self._minimal_days = (weeks.first_day + 1) % 7 + 1, weeks.least_days
        self._millis: int | None = None
        # As in Java, what is set rolls over only when something is asked.
        self._pending: dict[int, int] = {}
        self._is_clear = False
        if parts := [one for one in given if isinstance(one, int)]:
            self.clear()
            self.set(*parts)

    @staticmethod
    def get_instance(context: Context, *given: TimeZone | Locale) -> Calendar:
        return Calendar(context, *given)

    def get_time(self) -> datetime:
        return from_millis(self.get_time_in_millis())

    def set_time(self, moment: datetime) -> None:
        self.set_time_in_millis(to_millis(moment))

    def get_time_in_millis(self) -> int:
        if self._millis is None:
            self._millis = to_millis(now(self._context))
        pending, was_clear = self._pending, self._is_clear
        self._pending, self._is_clear = {}, False
        if pending:
            self._move_to(self._clock_with(pending, was_clear=was_clear))
        return self._millis

    def set_time_in_millis(self, millis: int) -> None:
        self._millis, self._pending, self._is_clear = millis, {}, False

    def get_time_zone(self) -> TimeZone:
        return self._zone

    def set_time_zone(self, zone: TimeZone) -> None:
        self._zone = zone

    def get_first_day_of_week(self) -> Int:
        return self._first_day

    def set_first_day_of_week(self, day: Int) -> None:
        self._first_day = day

    def set_minimal_days_in_first_week(self, days: Int) -> None:
        self._minimal_days = days

    def get(self, field: Int) -> Int:
        _check_field(field)
        moment = self._wall_clock()
        if field == self.WEEK_OF_YEAR:
            return self._weeks().of_year(moment)
        if field == self.WEEK_OF_MONTH:
            return self._weeks().of_month(moment)
        if field in (self.ZONE_OFFSET, self.DST_OFFSET):
            raw = self._zone.get_raw_offset()
            return raw if field == self.ZONE_OFFSET else self._offset() - raw
        return (
            *(1, moment.year, moment.month - 1, 0, 0, moment.day, day_of_year(moment)),
            *((weekday(moment) + 1) % 7 + 1, weekday_in_month(moment), *divmod(moment.hour, 12)),
            *(moment.hour, moment.minute, moment.second, moment.microsecond // 1000),
        )[field]

    def set(self, *numbers: Int) -> None:
        pairs = zip(_STORED, numbers, strict=False) if len(numbers) > 2 else [numbers]
        for field, value in pairs:
            _check_field(field)
            if field not in (*_STORED, *_DAYS, *_MILLISECONDS):
                raise UnsupportedError(f"changing the calendar field {field} is not supported")
            self._pending.pop(field, None)
            self._pending[field] = value

    def add(self, field: Int, amount: Int) -> None:
        if field in _MILLISECONDS:
            self._millis = self.get_time_in_millis() + amount * _MILLISECONDS[field]
        elif field in _DAYS:
            later = days_later(self._wall_clock(), amount * _DAYS[field], self._zone.zone)
            self._millis = to_millis(later)
        elif field in (self.YEAR, self.MONTH):
            months = amount * 12 if field == self.YEAR else amount
            if months:
                self._move_to(months_later(self._wall_clock(), months))
        else:
            raise UnsupportedError(f"changing the calendar field {field} is not supported")

    def clear(self, field: Int | None = None) -> None:
        if field is None:
            self._move_to(datetime(1970, 1, 1))
            self._is_clear = True
        else:
            self.set(field, 1970 if field == self.YEAR else self.get_actual_minimum(field))

    def get_actual_minimum(self, field: Int) -> Int:
        return int(field == self.YEAR or field in _DAYS)

    def get_actual_maximum(self, field: Int) -> Int:
        _check_field(field)
        moment = self._wall_clock()
        if field == self.WEEK_OF_YEAR:
            return self._weeks().count_in(moment.year)
        last = moment.replace(day=days_in(moment.year, moment.month))
        in_year = day_number(moment.year + 1, 1) - day_number(moment.year, 1)
        days = {self.DATE: last.day, self.DAY_OF_YEAR: in_year}
        days[self.DAY_OF_WEEK_IN_MONTH] = (last.day - 1 - (moment.day - 1) % 7) // 7 + 1
        return (_LIMITS | days | {self.WEEK_OF_MONTH: self._weeks().of_month(last)})[field]

    @staticmethod
    def is_leap_year(year: Int) -> bool:
        return day_number(year, 3) - day_number(year, 2) == 29

    def compare_to(self, other: Calendar) -> Int:
        return compare(self.get_time_in_millis(), other.get_time_in_millis())

    def before(self, other: object) -> bool:
        return isinstance(other, Calendar) and self.compare_to(other) < 0

    def after(self, other: object) -> bool:
        return isinstance(other, Calendar) and self.compare_to(other) > 0

    def equals(self, other: object) -> bool:
        return isinstance(other, Calendar) and self.compare_to(other) == 0

    def clone(self) -> Calendar:
        self.get_time_in_millis()
        twin = copy(self)
        twin._pending = {}
        return twin

    def _clock_with(self, pending: dict[int, int], *, was_clear: bool) -> datetime:
        """Of several ways to name a day or an hour, the one that was set last counts."""
        known = {self.DAY_OF_WEEK: self._first_day} if was_clear else {}

        def value(field: int) -> int:
            return pending[field] if field in pending else known.get(field) or self.get(field)

        def last(*fields: int) -> int | None:
            return next((one for one in reversed(pending) if one in fields), None)

        year, month, day, hour, *rest = map(value, _STORED)
        if last(self.AM_PM, self.HOUR, self.HOUR_OF_DAY) in (self.AM_PM, self.HOUR):
            hour = 12 * value(self.AM_PM) + value(self.HOUR)
        way = last(*_DAYS)
        if way == self.DAY_OF_WEEK:
            unset = last(self.DATE, self.DAY_OF_YEAR) or self.DAY_OF_WEEK_IN_MONTH
            way = last(*_WEEKS) or (unset if was_clear else self.WEEK_OF_MONTH)
        elif was_clear and self.DAY_OF_WEEK not in pending:
            way = last(self.DATE, self.DAY_OF_YEAR) or way
        if way in (self.DAY_OF_YEAR, self.WEEK_OF_YEAR):
            month = 0
        if way in _WEEKS:
            first = start = day_number(year, month + 1)
            if way != self.DAY_OF_WEEK_IN_MONTH:
                start = self._weeks().first_start(year, month + 1)
            elif value(way) < 0:  # From the month's end.
                start = day_number(year, month + 2) + 7
            start += 7 * (value(way) - 1)
            wanted = start + (value(self.DAY_OF_WEEK) - 1 - start) % 7
            return rolled(year, month, 1, hour + 24 * (wanted - first), *rest)
        return rolled(year, month, value(way) if way else day, hour, *rest)

    def _offset(self) -> int:
        return self._zone.get_offset(self.get_time_in_millis())

    def _wall_clock(self) -> datetime:
        return from_millis(self.get_time_in_millis(), self._zone.zone)

    def _move_to(self, wall_clock: datetime) -> None:
        self.set_time_in_millis(to_millis(self._zone.zone.resolve(wall_clock)))

    def _weeks(self) -> Weeks:
        """Java counts the days of the week from Sunday as 1, and lets any number be set."""
        return Weeks((self._first_day - 2) % 7, min(max(self._minimal_days, 1), 7))


CALENDAR = java_class("java.util.Calendar", Calendar)
GREGORIAN_CALENDAR = java_class("java.util.GregorianCalendar", Calendar)
