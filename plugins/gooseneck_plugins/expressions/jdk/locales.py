from __future__ import annotations

from datetime import UTC, datetime
from functools import lru_cache
from typing import TYPE_CHECKING, ClassVar

from gooseneck import GooseneckError
from gooseneck_plugins.expressions.classes import Int, java_class
from gooseneck_plugins.rows.date_masks import zone_named

if TYPE_CHECKING:
    import babel

_SHORT_ZONES = {"PST": "America/Los_Angeles", "CST": "America/Chicago", "IST": "Asia/Kolkata"}
_SHORT_ZONES |= {"JST": "Asia/Tokyo", "ECT": "Europe/Paris", "CTT": "Asia/Shanghai"}
_LOCALES = {"ROOT": "", "ENGLISH": "en", "US": "en_US", "UK": "en_GB", "CANADA": "en_CA"}
_LOCALES |= {"GERMAN": "de", "GERMANY": "de_DE", "FRENCH": "fr", "FRANCE": "fr_FR"}
_LOCALES |= {"ITALIAN": "it", "ITALY": "it_IT", "JAPANESE": "ja", "JAPAN": "ja_JP"}
_LOCALES |= {"CHINESE": "zh", "CHINA": "zh_CN", "KOREAN": "ko", "KOREA": "ko_KR"}


class Locale:
    """A language and perhaps a country. The default is American English."""

    US: ClassVar[Locale]

    def __init__(self, language: str, country: str = "", variant: str = "") -> None:
        self._language, self._country = language.lower(), country.upper()

    @staticmethod
    def get_default() -> Locale:
        return Locale.US

    @staticmethod
    def for_language_tag(tag: str) -> Locale:
        return Locale(*tag.split("-")[:2])

    def get_language(self) -> str:
        return self._language

    def get_country(self) -> str:
        return self._country

    def to_string(self) -> str:
        return f"{self._language}_{self._country}".rstrip("_")


for _name, _code in _LOCALES.items():
    setattr(Locale, _name, Locale(*_code.split("_")))


class TimeZone:
    """A time zone by its name; with none, the machine's own."""

    def __init__(self, name: str = "") -> None:
        self.name = _SHORT_ZONES.get(name, name)
        self.zone = zone_named(self.name) if name else None

    @staticmethod
    def get_time_zone(name: str) -> TimeZone:
        return TimeZone(name)

    @staticmethod
    def get_default() -> TimeZone:
        return TimeZone()

    def get_id(self) -> str:
        return self.name or self._at(0).tzname() or "UTC"

    def get_offset(self, millis: int) -> Int:
        offset = self._at(millis).utcoffset()
        return int(offset.total_seconds() * 1000) if offset else 0

    def get_raw_offset(self) -> Int:
        year = datetime.now().year
        halves = (datetime(year, month, 1, tzinfo=UTC).timestamp() for month in (1, 7))
        return min(self.get_offset(int(seconds) * 1000) for seconds in halves)

    def in_daylight_time(self, moment: datetime) -> bool:
        return self.get_offset(int(moment.timestamp()) * 1000) > self.get_raw_offset()

    def _at(self, millis: int) -> datetime:
        return datetime.fromtimestamp(millis // 1000, UTC).astimezone(self.zone)


@lru_cache(maxsize=64)
def symbols_of(locale: str) -> tuple[str, str]:
    """The decimal and the grouping symbol."""
    if locale in ("", "en", "en_US"):
        return ".", ","
    symbols = _data(locale).number_symbols["latn"]
    # Java 11 has the older kind of no-break space.
    return symbols["decimal"], symbols["group"].replace("\u202f", "\xa0")


def _data(locale: str) -> babel.Locale:
    import babel

    try:
        return babel.Locale.parse(locale)
    except (babel.UnknownLocaleError, ValueError):
        raise GooseneckError(f"unknown locale {locale!r}") from None


LOCALE = java_class("java.util.Locale", Locale)
TIME_ZONE = java_class("java.util.TimeZone", TimeZone)
