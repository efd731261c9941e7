"""Dates and timestamps as points in time.

Both are aware datetimes with a fixed offset: that of the run's zone at their instant. So they
compare as instants, show the run's clock, and do not overflow at the ends of the range.
A function that takes a zone uses the run's if it is given none.
"""

from datetime import UTC, datetime, timedelta
from typing import Any, Self, SupportsIndex

from gooseneck_plugins.base.conventions import run_zone
from gooseneck_plugins.base.zones import DAY, EPOCH, FIRST, MILLISECOND, Zone
from gooseneck_plugins.rows.calendars import GREGORIAN_YEAR, clock_at, day_number, number_of

GREGORIAN_TICKS = (day_number(GREGORIAN_YEAR, 1, 2) - EPOCH.toordinal()) * DAY
"""From here on, a zone's ticks are Java's milliseconds."""

_MICROSECOND = timedelta(microseconds=1)


class Timestamp(datetime):
    """A datetime with the three digits below its microseconds."""

    nanosecond = 0

    @classmethod
    def of(cls, moment: datetime, nanos: int | None = None) -> Self:
        """From a datetime; `nanos` replaces its whole fraction of a second."""
        micros, rest = divmod(nanos_of(moment) if nanos is None else nanos, 1000)
        stamp = cls.combine(moment, moment.timetz().replace(microsecond=micros))
        stamp.nanosecond = rest
        return stamp

    @staticmethod
    def pack(moment: datetime) -> int:
        """Nanoseconds since 1970, which sort as the moments do."""
        return ticks_of(moment) * 10**6 + nanos_of(moment) % 10**6

    @classmethod
    def unpack(cls, nanos: int, zone: Zone) -> Self:
        return cls.of(zone.at(nanos // 10**6), nanos % 10**9)

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        return Timestamp.of, (as_date(self), nanos_of(self))


class SpelledDate(datetime):
    """A date that remembers its text, which Kettle's lazy conversion writes out again."""

    text = mask = ""

    @classmethod
    def of(cls, moment: datetime, text: str, mask: str) -> Self:
        spelled = cls.combine(moment, moment.timetz())
        spelled.text, spelled.mask = text, mask
        return spelled

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        return SpelledDate.of, (as_date(self), self.text, self.mask)


def nanos_of(moment: datetime) -> int:
    """The fraction of a second, in nanoseconds."""
    return moment.microsecond * 1000 + getattr(moment, "nanosecond", 0)


def as_date(moment: datetime) -> datetime:
    """Cut to the milliseconds that a Date holds."""
    plain = datetime.combine(moment, moment.timetz())
    return plain - _MICROSECOND * rest if (rest := moment.microsecond % 1000) else plain


def now(zone: Zone | None = None) -> datetime:
    return as_date(local(datetime.now(UTC), zone))


def local(moment: datetime, zone: Zone | None = None) -> datetime:
    """With the zone's offset, as a row holds it. A naive one is read off the zone's clock."""
    moved = (zone or run_zone()).local(moment)
    if moved is not moment and isinstance(moment, Timestamp):
        return Timestamp.of(moved, nanos_of(moment))
    return moved


def clock(moment: datetime, zone: Zone | None = None) -> datetime:
    """What the zone's clock shows, as a plain and naive datetime."""
    return (zone or run_zone()).clock(moment)


def ticks_of(moment: datetime) -> int:
    """What a column holds."""
    return ((moment if moment.tzinfo else local(moment)) - EPOCH) // MILLISECOND


def to_millis(moment: datetime) -> int:
    """Java's milliseconds since 1970."""
    ticks = ticks_of(moment)
    if moment.year >= GREGORIAN_YEAR:
        return ticks
    return ticks + (number_of(moment) - moment.toordinal()) * DAY


def from_millis(millis: int, zone: Zone | None = None) -> datetime:
    zone = zone or run_zone()
    if millis >= GREGORIAN_TICKS:
        return zone.at(millis)
    if millis < FIRST:  # The Julian year 1 starts two days before Python's.
        return zone.at(millis + 2 * DAY)
    return zone.resolve(clock_at(EPOCH.toordinal(), MILLISECOND * (millis + zone.standard)))


def days_later(moment: datetime, days: int, zone: Zone) -> datetime:
    """At the same time of day. Java moves a skipped one back, unless that leaves the day."""
    moment = zone.local(moment)
    later = from_millis(to_millis(moment) + days * DAY, zone)
    if later.tzinfo is moment.tzinfo:
        return later
    ticks = ticks_of(later)
    kept = zone.at(ticks + zone.offset_at(ticks_of(moment)) - zone.offset_at(ticks))
    return kept if number_of(kept) == number_of(moment) + days else later
