"""Dates to text and back, by the patterns of Java's `SimpleDateFormat`."""

import re
from collections.abc import Callable, Sequence
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from functools import lru_cache

from gooseneck import GooseneckError
from gooseneck.errors import UnsupportedError
from gooseneck_plugins.rows.instants import Timestamp, nanos_of, to_local

MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July", "August"),
    *("September", "October", "November", "December"),
)
DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")

_TOKEN = re.compile(r"([A-Za-z])\1*|'((?:[^']|'')*)'|([^A-Za-z']+)")
_OFFSET = re.compile(r"(?:GMT|UTC)?([+-])(\d\d?):?(\d\d)?")
_ZONE = r"(?:GMT|UTC)?[+-]\d\d?(?::?\d\d)?|[A-Za-z]{1,5}"
_ZONE_NAMES = {"Z": 0, "UTC": 0, "GMT": 0, "WET": 0, "BST": 1, "CET": 1, "CEST": 2, "EET": 2}
_ZONE_NAMES |= {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8}
_ZONE_NAMES |= {"PDT": -7, "EEST": 3, "WEST": 1, "JST": 9}


def _week_start(moment: date) -> int:
    """The ordinal of the Sunday on or before a day."""
    return moment.toordinal() - moment.isoweekday() % 7


def _week_year(moment: date) -> int:
    return moment.year + (_week_start(moment) + 6 > date(moment.year, 12, 31).toordinal())


def _week_since(first: date, moment: date) -> int:
    return (_week_start(moment) - _week_start(first)) // 7 + 1


_NUMBERS: dict[str, Callable[[datetime], int]] = {
    "y": lambda moment: moment.year,
    "Y": _week_year,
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
    "w": lambda moment: _week_since(date(_week_year(moment), 1, 1), moment),
    "W": lambda moment: _week_since(moment.replace(day=1), moment),
}
_RANGES = {"M": (1, 12), "H": (0, 23), "k": (1, 24), "K": (0, 11), "h": (1, 12), "m": (0, 59)}
_RANGES |= {"s": (0, 59), "S": (0, 999), "D": (1, 366), "u": (1, 7), "w": (1, 53), "d": (1, 31)}


class DateMask:
    """With `nanos`, `S` is the fraction of a second, as for Timestamps, not a millisecond count."""

    def __init__(self, pattern: str, locale: str, zone: str, lenient: bool, nanos: bool) -> None:
        self._lenient, self._nanos = lenient, nanos
        self.zone = zone_named(zone) if zone else None
        self.is_english = locale.lower() in ("", "en", "en_us")
        self.tokens = _tokens(pattern)
        """Each is a letter and how often it stands, or a literal text and 0."""
        self._names = _names(locale) if any(map(_is_name, self.tokens)) else {}
        self._needs_zone = any(count and text in "zZX" for text, count in self.tokens)
        self._writers = [self._writer(text, count) for text, count in self.tokens]
        self._fields = [token for token in self.tokens if token[1]]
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
        for (letter, count), piece in zip(self._fields, match.groups(), strict=True):
            if letter in "zZX":
                zone = _zone_in_text(piece)
            else:
                parts[letter] = self._number(letter, count, piece)
        nanos = parts.pop("S", 0) if self._nanos else 0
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
        if letter in "zZX":
            return lambda moment, _: _zone_text(moment, letter, count)
        if _is_name((letter, count)):
            names = self._names[letter][count < 4]
            index: Callable[[datetime], int] = {
                "M": lambda moment: moment.month - 1,
                "E": datetime.weekday,
                "a": lambda moment: moment.hour // 12,
                "G": lambda _: 0,
            }[letter]
            return lambda moment, _: names[index(moment)]
        if letter == "S" and self._nanos:
            return lambda _, nanos: f"{nanos:09}"[:count].ljust(count, "0")
        number = _NUMBERS[letter]
        if letter in "yY" and count == 2:
            return lambda moment, _: f"{number(moment) % 100:02}"
        return lambda moment, _: str(number(moment)).zfill(count)

    def _expression(self, token: tuple[str, int], following: tuple[str, int]) -> str:
        letter, count = token
        if not count:
            return re.escape(letter)
        if letter in "zZX":
            return rf"[ \t]*({_ZONE})"
        if _is_name(token):
            long, short = self._names[letter]
            return rf"[ \t]*((?i:{'|'.join(map(re.escape, (*long, *short)))}))"
        abuts = following[1] and following[0] in _NUMBERS and not _is_name(following)
        return rf"[ \t]*([0-9]{{{count}}})" if abuts else r"[ \t]*(-?[0-9]{1,10}+)"

    def _number(self, letter: str, count: int, piece: str) -> int:
        if _is_name((letter, count)):
            long, short = self._names[letter]
            position = [name.lower() for name in (*long, *short)].index(piece.lower()) % len(long)
            return position + (letter in "ME")
        if letter == "S" and self._nanos:
            return int(piece[:9].ljust(9, "0"))
        if letter in "yY" and count <= 2 and len(piece) == 2:
            earliest = date.today().year - 80
            return earliest + (int(piece) - earliest) % 100
        return int(piece)

    def _assemble(self, parts: dict[str, int]) -> datetime:
        if not self._lenient:
            for letter, number in parts.items():
                low, high = _RANGES.get(letter, (number, number))
                if not low <= number <= high:
                    raise ValueError(letter)
        day = _day(parts)
        if not self._lenient and any(
            _NUMBERS[letter.replace("E", "u")](day) != parts[letter]
            for letter in parts.keys() & set("MdDEu")
            if letter in "MdD" or "d" in parts
        ):
            raise ValueError(day)
        half_day = parts.get("K", parts.get("h", 0) % 12) + 12 * parts.get("a", 0)
        return day + timedelta(
            hours=parts.get("H", parts["k"] % 24 if "k" in parts else half_day),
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


def _day(parts: dict[str, int]) -> datetime:
    year = parts.get("y", parts.get("Y", 1970))
    if "D" in parts and "d" not in parts:
        return datetime(year, 1, 1) + timedelta(parts["D"] - 1)
    if "w" in parts and "d" not in parts:
        weekday = parts.get("E", parts.get("u", 7)) % 7
        return datetime.fromordinal(_week_start(date(year, 1, 1)) + (parts["w"] - 1) * 7 + weekday)
    years, month = divmod(parts.get("M", 1) - 1, 12)
    return datetime(year + years, month + 1, 1) + timedelta(parts.get("d", 1) - 1)


def _tokens(pattern: str) -> list[tuple[str, int]]:
    matches = list(_TOKEN.finditer(pattern))
    letters = {match[1] for match in matches if match[1]}
    if "".join(match[0] for match in matches) != pattern or letters - {*_NUMBERS, *"LEaGzZX"}:
        raise GooseneckError(f"{pattern!r} is not a valid date mask")
    return [
        (match[1].replace("L", "M"), len(match[0]))
        if match[1]
        else (match[3] or match[2].replace("''", "'") or "'", 0)
        for match in matches
    ]


def _is_name(token: tuple[str, int]) -> bool:
    letter, count = token
    return count > 2 if letter == "M" else count > 0 and letter in "EaG"


def _names(locale: str) -> dict[str, tuple[Sequence[str], Sequence[str]]]:
    """For each letter that stands for a name, the long and the short names."""
    if locale and not locale.startswith("en"):
        raise UnsupportedError(f"names of months and days in locale {locale} are not supported")
    return {
        "M": (MONTHS, [name[:3] for name in MONTHS]),
        "E": (DAYS, [name[:3] for name in DAYS]),
        "a": (("AM", "PM"), ("AM", "PM")),
        "G": (("AD",), ("AD",)),
    }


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
