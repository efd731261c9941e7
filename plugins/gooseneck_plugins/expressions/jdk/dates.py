from __future__ import annotations

from datetime import datetime

from gooseneck import Context
from gooseneck_plugins.base.conventions import run_zone
from gooseneck_plugins.expressions.classes import Boxed, Int, java_class, require_real_run
from gooseneck_plugins.expressions.jdk.errors import JavaError
from gooseneck_plugins.expressions.values import compare, text_of
from gooseneck_plugins.rows import instants
from gooseneck_plugins.rows.calendars import (
    rolled,
    weekday,
)
from gooseneck_plugins.rows.date_masks import date_mask
from gooseneck_plugins.rows.instants import from_millis, local, nanos_of, to_millis
from gooseneck_plugins.rows.locales import MEDIUM, locale_data


class Date(Boxed[datetime]):
    """A point in time: now, by milliseconds, or by a year since 1900, a month and a day."""

    def __init__(self, context: Context, *parts: int) -> None:
        if len(parts) >= 3:
            self.value = local(rolled(1900 + parts[0], *parts[1:]))
        else:
            self.value = from_millis(parts[0]) if parts else now(context)

    def get_time(self) -> int:
        return to_millis(self.value)

    def get_year(self) -> Int:
        return self.value.year - 1900

    def get_month(self) -> Int:
        return self.value.month - 1

    def get_date(self) -> Int:
        return self.value.day

    def get_day(self) -> Int:
        return (weekday(self.value) + 1) % 7

    def get_hours(self) -> Int:
        return self.value.hour

    def get_minutes(self) -> Int:
        return self.value.minute

    def get_seconds(self) -> Int:
        return self.value.second

    def get_timezone_offset(self) -> Int:
        return int(run_zone().offset_at(self.get_time()) / -60_000)

    def before(self, other: datetime) -> bool:
        return self.value < other

    def after(self, other: datetime) -> bool:
        return self.value > other

    def compare_to(self, other: datetime) -> Int:
        return compare(self.value, other)

    def equals(self, other: object) -> bool:
        return self.value == other

    def to_string(self) -> str:
        return text_of(self.value)

    def to_locale_string(self) -> str:
        return date_mask(locale_data().style(MEDIUM).moment).format(self.value)

    def to_gmt_string(self) -> str:
        return date_mask("d MMM yyyy HH:mm:ss 'GMT'", "en", "UTC").format(self.value)


class Timestamp(Date):
    """A point in time with nanoseconds."""

    def __init__(self, millis: int) -> None:
        self.value = instants.Timestamp.of(from_millis(millis))

    @staticmethod
    def value_of(text: str) -> instants.Timestamp:
        seconds, _, fraction = text.strip().partition(".")
        try:
            moment = datetime.strptime(seconds, "%Y-%m-%d %H:%M:%S")
            return instants.Timestamp.of(local(moment), int(fraction.ljust(9, "0")))
        except ValueError:
            in_java = "Timestamp format must be yyyy-mm-dd hh:mm:ss[.fffffffff]"
            raise JavaError(f"cannot read {text!r} as a Timestamp", text=in_java) from None

    def get_nanos(self) -> Int:
        return nanos_of(self.value)


def now(context: Context) -> datetime:
    require_real_run(context, "reading the clock", "external")
    return instants.now()


DATE = java_class("java.util.Date", Date)
TIMESTAMP = java_class("java.sql.Timestamp", Timestamp)
