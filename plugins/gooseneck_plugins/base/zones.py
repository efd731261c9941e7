"""Time zones as Java has them. Nothing here asks the C library or the process's own zone."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache, cached_property
from typing import Any

from gooseneck import GooseneckError

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MILLISECOND = timedelta(milliseconds=1)
DAY = 86_400_000
CYCLE = 146_097 * DAY
"""The calendar, and so a zone's last rule, repeats every 400 years."""
FIRST, LAST = -719_162 * DAY, 2_932_897 * DAY - 1
"""What a clock can show, in ticks."""
PERIOD = 256 * DAY
"""The stretch of time for which `Zone.offsets_in` answers."""

_OFFSET = re.compile(r"(?:GMT|UTC)?([+-])([01]?\d|2[0-3])(?::?([0-5]\d))?")
_UNIVERSAL = re.compile(r"(?:Etc/)?(?:UTC|GMT)")
_JAVAS_OWN = """ACT=Australia/Darwin AET=Australia/Sydney AGT=America/Argentina/Buenos_Aires
    ART=Africa/Cairo AST=America/Anchorage BET=America/Sao_Paulo BST=Asia/Dhaka CAT=Africa/Harare
    CNT=America/St_Johns CST=America/Chicago CTT=Asia/Shanghai EAT=Africa/Addis_Ababa
    ECT=Europe/Paris EST=Etc/GMT+5 HST=Etc/GMT+10 IET=America/Indiana/Indianapolis IST=Asia/Kolkata
    JST=Asia/Tokyo MIT=Pacific/Apia MST=Etc/GMT+7 NET=Asia/Yerevan NST=Pacific/Auckland
    PLT=Asia/Karachi PNT=America/Phoenix PRT=America/Puerto_Rico PST=America/Los_Angeles
    SST=Pacific/Guadalcanal VST=Asia/Ho_Chi_Minh SystemV/AST4=Etc/GMT+4 SystemV/EST5=Etc/GMT+5
    SystemV/CST6=Etc/GMT+6 SystemV/MST7=Etc/GMT+7 SystemV/PST8=Etc/GMT+8 SystemV/YST9=Etc/GMT+9
    SystemV/HST10=Etc/GMT+10"""

# Java knows no history before 1900, and gives those years today's standard offset.
_HISTORY_STARTS = -25_567 * DAY
_FAR = 2_000_000 * DAY


class Zone:
    """Get one from `zone_named`. Ticks are milliseconds since 1970 by Python's calendar."""

    def __init__(self, name: str, rules: tzinfo) -> None:
        self.name = name
        self.rules = rules
        self.fixed = rules if isinstance(rules, timezone) else None
        """The offset of a zone that never changes it."""
        self._epoch = EPOCH.replace(tzinfo=rules)
        self._periods: dict[int, list[tuple[int, int]]] = {}

    def __repr__(self) -> str:
        return self.name

    def __reduce__(self) -> tuple[Any, ...]:
        return zone_named, (self.name,)

    @cached_property
    def standard(self) -> int:
        """Today's offset in milliseconds, without daylight saving."""
        return min(map(self._offset_of, _this_year()))

    @property
    def saves_daylight(self) -> bool:
        """This year."""
        return max(map(self._offset_of, _this_year())) > self.standard

    @cached_property
    def saving(self) -> int:
        """What daylight saving adds today, or else the usual hour."""
        return max(map(self._offset_of, _this_year())) - self.standard or DAY // 24

    @cached_property
    def _saves_backwards(self) -> bool:
        savings = filter(None, map(self.rules.dst, _this_year()))
        return any(saving < timedelta() for saving in savings)

    def offset_at(self, ticks: int) -> int:
        """In milliseconds."""
        for start, offset in reversed(self.offsets_in(ticks // PERIOD)):
            if start <= ticks:
                return offset
        raise AssertionError(ticks)

    def offsets_in(self, period: int) -> list[tuple[int, int]]:
        """Each offset of a period, after the ticks from which it holds."""
        if period not in self._periods:
            self._periods[period] = self._scan(period * PERIOD)
        return self._periods[period]

    def is_daylight(self, ticks: int) -> bool:
        if self.fixed or ticks < _HISTORY_STARTS:
            return False
        # Ireland's winter is recorded as a negative saving; to Java its summer is the exception.
        if self._saves_backwards:
            return self.offset_at(ticks) > self.standard
        return bool(self._read(ticks).dst())

    def at(self, ticks: int) -> datetime:
        """The moment with this zone's offset.

        If it is in the years 1 to 9999 only in other zones, it gets the nearest offset that fits.
        """
        offset = self.offset_at(ticks)
        if not FIRST <= ticks + offset <= LAST:
            offset = _fitting_offset(ticks, offset)
        return _epoch_at(offset) + MILLISECOND * (ticks + offset)

    def local(self, moment: datetime) -> datetime:
        """The same instant with this zone's offset. A naive one is read off this zone's clock."""
        if moment.tzinfo is self.fixed is not None:
            return moment
        if moment.tzinfo is None:
            return self.resolve(moment)
        ticks = (moment - EPOCH) // MILLISECOND
        if moment.tzinfo is fixed_offset(self.offset_at(ticks)):
            return moment
        return self.at(ticks) + timedelta(microseconds=moment.microsecond % 1000)

    def clock(self, moment: datetime) -> datetime:
        """What this zone's clock shows, as a naive datetime."""
        return datetime.combine(moment := self.local(moment), moment.time())

    def resolve(self, clock: datetime) -> datetime:
        """When the clock shows this. A repeated time is the later; a skipped one moves forward."""
        if self.fixed:
            return datetime.combine(clock, clock.time(), self.fixed)
        shown = datetime.combine(clock, clock.time(), UTC) - EPOCH
        ticks = shown // MILLISECOND
        before, after = self.offset_at(ticks - DAY), self.offset_at(ticks + DAY)
        if before == after:
            return datetime.combine(clock, clock.time(), fixed_offset(after))
        offset = after if self.offset_at(ticks - after) == after else before
        return self.local(datetime.combine(clock, clock.time(), fixed_offset(offset)))

    def _scan(self, start: int) -> list[tuple[int, int]]:
        found = [(start, self._exact(start))]
        if self.fixed or start + PERIOD < _HISTORY_STARTS:
            return found
        # No offset has ever lasted less than this.
        for low in range(start, start + PERIOD, 4 * DAY):
            high = low + 4 * DAY
            if (offset := self._exact(high)) != found[-1][1]:
                while high - low > 1000:
                    middle = (low + high) // 2000 * 1000
                    low, high = (low, middle) if self._exact(middle) == offset else (middle, high)
                found.append((high, offset))
        return found

    def _exact(self, ticks: int) -> int:
        if self.fixed or ticks < _HISTORY_STARTS:
            return self.standard
        return self._offset_of(self._read(ticks))

    def _read(self, ticks: int) -> datetime:
        near = ticks if ticks < _FAR else _FAR + (ticks - _FAR) % CYCLE
        return self.rules.fromutc(self._epoch + MILLISECOND * near)

    def _offset_of(self, clock: datetime) -> int:
        return (self.rules.utcoffset(clock) or timedelta()) // MILLISECOND


@cache
def zone_named(name: str) -> Zone:
    """By one of Java's ids, such as `Europe/Berlin`, `PST` or `GMT+1`."""
    try:
        if name.startswith("GMT") and (offset := offset_in(name)) is not None:
            return Zone(offset_name(offset), fixed_offset(offset))
        return Zone(name, UTC if _UNIVERSAL.fullmatch(name) else _rules(name))
    except (KeyError, ValueError, OSError):
        meant = offset_in(name)
        advice = "" if meant is None else f"; did you mean {offset_name(meant)!r}?"
        raise GooseneckError(f"unknown time zone {name!r}{advice}") from None


def offset_in(text: str) -> int | None:
    """The milliseconds of a text such as `GMT+1` or `-03:00`."""
    if not (parts := _OFFSET.fullmatch(text)):
        return None
    return (int(parts[2]) * 60 + int(parts[3] or 0)) * (-60_000 if parts[1] == "-" else 60_000)


def offset_name(offset: int) -> str:
    hours, minutes = divmod(abs(offset) // 60_000, 60)
    return f"GMT{'-' if offset < 0 else '+'}{hours:02}:{minutes:02}"


@cache
def fixed_offset(millis: int) -> timezone:
    """Always the same object, since datetimes that share one compare fastest."""
    return timezone(MILLISECOND * millis) if millis else UTC


@cache
def _epoch_at(offset: int) -> datetime:
    return EPOCH.replace(tzinfo=fixed_offset(offset))


def _this_year() -> list[datetime]:
    return [datetime(datetime.now(UTC).year, month, 1) for month in range(1, 13)]


def _fitting_offset(ticks: int, offset: int) -> int:
    least, most = -((ticks - FIRST) // 60_000), (LAST - ticks) // 60_000
    minutes = max(least, min(offset // 60_000, most))
    if abs(minutes) > 15 * 60:
        raise OverflowError("the date is not in the years 1 to 9999")
    return minutes * 60_000


def _rules(name: str) -> tzinfo:
    from zoneinfo import ZoneInfo

    if name.startswith("/"):
        with open(name, "rb") as file:
            return ZoneInfo.from_file(file)
    return ZoneInfo(dict(pair.split("=") for pair in _JAVAS_OWN.split()).get(name, name))
