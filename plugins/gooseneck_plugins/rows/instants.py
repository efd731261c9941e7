"""Dates and timestamps as points in time. Both are held as naive datetimes in local time."""

from calendar import monthrange
from datetime import UTC, datetime, timedelta
from typing import Any, Self, SupportsIndex

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)


class Timestamp(datetime):
    """A datetime with the three digits below its microseconds."""

    nanosecond = 0

    @classmethod
    def of(cls, moment: datetime, nanos: int | None = None) -> Self:
        """From a datetime; `nanos` replaces its whole fraction of a second."""
        micros, rest = divmod(nanos_of(moment) if nanos is None else nanos, 1000)
        stamp = cls(*moment.timetuple()[:6], micros, fold=moment.fold)
        stamp.nanosecond = rest
        return stamp

    @staticmethod
    def pack(moment: datetime) -> str:
        """Text that sorts as the moments do."""
        return f"{moment.isoformat(' ', 'seconds')}.{nanos_of(moment):09}"

    @classmethod
    def unpack(cls, text: str) -> Self:
        return cls.of(datetime.fromisoformat(text[:19]), int(text[20:]))

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        return Timestamp.unpack, (Timestamp.pack(self),)


class SpelledDate(datetime):
    """A date that remembers its text, which Kettle's lazy conversion writes out again."""

    text = mask = ""

    @classmethod
    def of(cls, moment: datetime, text: str, mask: str) -> Self:
        spelled = cls.combine(moment, moment.time())
        spelled.text, spelled.mask = text, mask
        return spelled

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        return SpelledDate.of, (as_date(self), self.text, self.mask)


def nanos_of(moment: datetime) -> int:
    """The fraction of a second, in nanoseconds."""
    return moment.microsecond * 1000 + getattr(moment, "nanosecond", 0)


def as_date(moment: datetime) -> datetime:
    """Cut to the milliseconds that a Date holds."""
    return datetime(*moment.timetuple()[:6], moment.microsecond // 1000 * 1000, fold=moment.fold)


def now() -> datetime:
    return as_date(datetime.now())


def to_millis(moment: datetime) -> int:
    return (moment.astimezone(UTC) - _EPOCH) // _MILLISECOND


def from_millis(millis: int) -> datetime:
    return to_local(_EPOCH + millis * _MILLISECOND)


def to_local(aware: datetime) -> datetime:
    """The naive local time of an aware moment. `fold` tells apart the hour that comes twice."""
    seconds = aware.replace(microsecond=0).timestamp()
    return datetime.fromtimestamp(seconds).replace(microsecond=aware.microsecond)


def months_later(moment: datetime, months: int) -> datetime:
    """On the same day of the month, or else the last."""
    year, month = divmod(moment.year * 12 + moment.month - 1 + months, 12)
    return moment.replace(year, month + 1, min(moment.day, monthrange(year, month + 1)[1]))
