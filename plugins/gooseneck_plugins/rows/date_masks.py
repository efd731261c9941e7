"""Dates to text and back, by the patterns of Java's `SimpleDateFormat`."""

import re
from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from functools import lru_cache, partial

from gooseneck import GooseneckError
from gooseneck_plugins.rows.date_locales import (
    Weeks,
    is_english,
    long_zone_name,
    names_in,
    weeks_in,
)
from gooseneck_plugins.rows.instants import Timestamp, nanos_of, to_local

_TOKEN = re.compile(r"([A-Za-z])\1*|'((?:[^']|'')*)'|([^A-Za-z']+)")
_OFFSET = re.compile(r"(?:GMT|UTC)?([+-])(\d\d?):?(\d\d)?")
_ZONE = r"(?:GMT|UTC)?[+-]\d\d?(?::?\d\d)?|Coordinated Universal Time|[A-Za-z]{1,5}"
_ISO_ZONE = r"Z|[+-]\d\d(?::?\d\d)?"
_ZONE_NAMES = {"Z": 0, "UTC": 0, "GMT": 0, "WET": 0, "BST": 1, "CET": 1, "CEST": 2, "EET": 2}
_ZONE_NAMES |= {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8}
_ZONE_NAMES |= {"PDT": -7, "EEST": 3, "WEST": 1, "JST": 9, "COORDINATED UNIVERSAL TIME": 0}

_NUMBERS: dict[str, Callable[[datetime], int]] = {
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
    "D": lambda moment: moment.timetuple().tm_yday,
    "F": lambda moment: (moment.day + 6) // 7,
    "u": lambda moment: moment.isoweekday(),
}
_WEEK_NUMBERS = {"Y": Weeks.year, "w": Weeks.of_year, "W": Weeks.of_month}
_PLAIN = {"y": 1970, "M": 1, "d": 1, "H": 0, "m": 0, "s": 0, "S": 0}
_RANGES = {"M": (1, 12), "H": (0, 23), "k": (1, 24), "K": (0, 11), "h": (1, 12), "m": (0, 59)}
_RANGES |= {"s": (0, 59), "S": (0, 999), "D": (1, 366), "u": (1, 7), "w": (1, 53), "d": (1, 31)}


class DateMask:
    """`S` counts milliseconds. With `nanos`, as for Timestamps, more than three are a fraction."""

    def __init__(self, pattern: str, locale: str, zone: str, lenient: bool, nanos: bool) -> None:
        self._locale, self._lenient, self._nanos = locale, lenient, nanos
        self.zone = zone_named(zone) if zone else None
        self.is_english = is_english(locale)
        self.tokens = _tokens(pattern)
        """Each is a letter and how often it stands, or a literal text and 0."""
        self._names = names_in(locale) if any(map(is_name, self.tokens)) else {}
        letters = {text: count for text, count in self.tokens if count}
        self._weeks = weeks_in(locale) if letters.keys() & _WEEK_NUMBERS.keys() else Weeks()
        self._has_fraction = nanos and letters.get("S", 0) > 3
        self._is_plain = letters.keys() <= _PLAIN.keys()
        self._needs_zone = any(count and text in "zZX" for text, count in self.tokens)
        self._writers = [self._writer(text, count) for text, count in self.tokens]
        self._fields = [(text, self._number(text, count)) for text, count in self.tokens if count]
        following = [*self.tokens[1:], ("", 0)]
        self._reader = re.compile("".join(map(self._expression, self.tokens, following)))

    def format(self, moment: datetime) -> str:
        nanos = nanos_of(moment)
        if self.zone or self._needs_zone:
            moment = moment.astimezone(self.zone)
        return "".join([write(moment, nanos) for write in self._writers])

    def parse(self, text: str) -> datetime:
        """Raises ValueError unless the text starts with a date."""
        match = self._reader.match(text)
        if match is None:
            raise ValueError(text)
        parts: dict[str, int] = {}
        zone = self.zone
        for (letter, read), piece in zip(self._fields, match.groups(), strict=True):
            if letter in "zZX":
                zone = _zone_in_text(piece)
            else:
                parts[letter] = read(piece)
        nanos = parts.pop("S") if self._has_fraction else None
        try:
            moment = self._assemble(parts)
            if zone:
                moment = to_local(moment.replace(tzinfo=zone))
        except OverflowError:
            raise ValueError(text) from None
        return Timestamp.of(moment, nanos) if self._nanos else moment

    def _writer(self, letter: str, count: int) -> Callable[[datetime, int], str]:
        if not count:
            return lambda *_: letter
        if letter == "z" and count > 3:
            return lambda moment, _: long_zone_name(moment, self._locale)
        if letter in "zZX":
            return lambda moment, _: _zone_text(moment, letter, count)
        if is_name((letter, count)):
            names = self._names[letter][count < 4]
            index: Callable[[datetime], int] = {
                "M": lambda moment: moment.month - 1,
                "E": datetime.weekday,
                "a": lambda moment: moment.hour // 12,
                "G": lambda _: 0,
            }[letter]
            return lambda moment, _: names[index(moment)]
        if letter == "S" and self._has_fraction:
            return lambda _, nanos: f"{nanos:09}"[:count].ljust(count, "0")
        number = _NUMBERS.get(letter) or partial(_WEEK_NUMBERS[letter], self._weeks)
        if letter in "yY" and count == 2:
            return lambda moment, _: f"{number(moment) % 100:02}"
        return lambda moment, _: str(number(moment)).zfill(count)

    def _expression(self, token: tuple[str, int], following: tuple[str, int]) -> str:
        letter, count = token
        if not count:
            return re.escape(letter)
        if letter in "zZX":
            return rf"[ \t]*({_ISO_ZONE if letter == 'X' else _ZONE})"
        if is_name(token):
            long, short = self._names[letter]
            longest_first = sorted({*long, *short}, key=len, reverse=True)
            return rf"[ \t]*((?i:{'|'.join(map(re.escape, longest_first))}))"
        abuts = following[1] and following[0] not in "zZX" and not is_name(following)
        return rf"[ \t]*([0-9]{{{count}}})" if abuts else r"[ \t]*(-?[0-9]{1,10}+)"

    def _number(self, letter: str, count: int) -> Callable[[str], int]:
        if is_name((letter, count)):
            numbers = {
                name.lower(): position + (letter in "ME")
                for names in self._names[letter]
                for position, name in enumerate(names)
            }
            return lambda name: numbers.get(name.lower(), 0)
        if letter == "S" and self._has_fraction:
            return lambda digits: int(digits[:9].ljust(9, "0"))
        return _short_year if letter in "yY" and count <= 2 else int

    def _assemble(self, parts: dict[str, int]) -> datetime:
        if self._is_plain:
            year, month, days, hour, minute, second, millis = (_PLAIN | parts).values()
            try:
                return datetime(year, month, days, hour, minute, second, millis * 1000)
            except (ValueError, OverflowError):
                pass
        if not self._lenient:
            for letter, number in parts.items():
                low, high = _RANGES.get(letter, (number, number))
                if not low <= number <= high:
                    raise ValueError(letter)
        day = _day(parts, self._weeks)
        if not self._lenient and any(
            _NUMBERS[letter.replace("E", "u")](day) != parts[letter]
            for letter in parts.keys() & set("MdDEu")
            if letter in "MdD" or "d" in parts
        ):
            raise ValueError(day)
        half_day = parts.get("K", 0 if parts.get("h") == 12 else parts.get("h", 0))
        half_day += 12 * parts.get("a", 0)
        return day + timedelta(
            hours=parts.get("H", 0 if parts.get("k") == 24 else parts.get("k", half_day)),
            minutes=parts.get("m", 0),
            seconds=parts.get("s", 0),
            milliseconds=parts.get("S", 0),
        )


@lru_cache(maxsize=512)
def date_mask(
    pattern: str, locale: str = "", zone: str = "", lenient: bool = False, nanos: bool = False
) -> DateMask:
    return DateMask(pattern, locale, zone, lenient, nanos)


def zone_named(name: str) -> tzinfo:
    from zoneinfo import ZoneInfo

    try:
        return _zone_in_text(name) if _OFFSET.fullmatch(name) else ZoneInfo(name)
    except (KeyError, ValueError):
        raise GooseneckError(f"unknown time zone {name!r}") from None


def _short_year(digits: str) -> int:
    earliest = date.today().year - 80
    is_short = len(digits) == 2 and digits.isdigit()
    return earliest + (int(digits) - earliest) % 100 if is_short else int(digits)


def _day(parts: dict[str, int], weeks: Weeks) -> datetime:
    year = parts.get("y", parts.get("Y", 1970))
    years, month = divmod(parts.get("M", 1) - 1, 12)
    first = datetime(year + years, month + 1, 1)
    if "d" in parts or not parts.keys() & set("DwWFEu"):
        return first + timedelta(parts.get("d", 1) - 1)
    if "D" in parts:
        return datetime(year, 1, 1) + timedelta(parts["D"] - 1)
    if "w" in parts:
        start = weeks.first_start(year) + 7 * (parts["w"] - 1)
    elif "W" in parts:
        start = weeks.first_start(first.year, first.month) + 7 * (parts["W"] - 1)
    else:
        start = first.toordinal() + 7 * (parts.get("F", 1) - 1)
    weekday = parts.get("E", parts.get("u", weeks.first_day + 1))
    return datetime.fromordinal(start + (weekday - start) % 7)


def _tokens(pattern: str) -> list[tuple[str, int]]:
    matches = list(_TOKEN.finditer(pattern))
    letters = {match[1] for match in matches if match[1]}
    if "".join(match[0] for match in matches) != pattern or letters - {*_NUMBERS, *"YwWLEaGzZX"}:
        raise GooseneckError(f"{pattern!r} is not a valid date mask")
    return [
        (match[1].replace("L", "M"), len(match[0]))
        if match[1]
        else (match[3] or match[2].replace("''", "'") or "'", 0)
        for match in matches
    ]


def is_name(token: tuple[str, int]) -> bool:
    letter, count = token
    return count > 2 if letter == "M" else count > 0 and letter in "EaG"


def _zone_in_text(text: str) -> tzinfo:
    if offset := _OFFSET.fullmatch(text):
        size = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(-size if offset[1] == "-" else size)
    if text.upper() not in _ZONE_NAMES:
        raise ValueError(text)
    return timezone(timedelta(hours=_ZONE_NAMES[text.upper()]))


def _zone_text(moment: datetime, letter: str, count: int) -> str:
    offset = moment.strftime("%z")[:5]
    if letter == "z":
        return moment.tzname() or str(UTC)
    if letter == "Z":
        return offset
    if offset == "+0000":
        return "Z"
    return (offset[:3], offset, f"{offset[:3]}:{offset[3:]}")[min(count, 3) - 1]
