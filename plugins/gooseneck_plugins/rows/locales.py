"""What a locale changes in numbers and dates, by the data of Java 8 that Kettle runs on."""

import json
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from gooseneck import GooseneckError
from gooseneck.errors import UnsupportedError, suggest
from gooseneck_plugins.base.conventions import conventions
from gooseneck_plugins.rows.calendars import Weeks

_OLD_CODES = {"he": "iw", "id": "in"}
_VARIANTS = {"ja_JP_JP": "ja_JP", "no_NO_NY": "nn_NO", "th_TH_TH": "th_TH"}
"""Those that change something in Java, which ignores all others, and the nearest locales."""

FULL, LONG, MEDIUM, SHORT = range(4)


class Style(NamedTuple):
    """Masks for a day, a time, and both."""

    day: str
    time: str
    moment: str


class LocaleData(NamedTuple):
    """Names are joined by `|`. Days start with Monday."""

    name: str
    decimal: str
    grouping: str
    money_decimal: str
    currency: str
    currency_code: str
    number_mask: str
    money_mask: str
    percent_mask: str
    date_styles: str
    time_styles: str
    """These two are the masks of Java's full, long, medium and short styles."""
    date_with_time: str
    """Such as `{date} {time}`."""
    first_day: int
    least_days: int
    months: str
    short_months: str
    lone_months: str
    short_lone_months: str
    """These two are empty unless a month that stands alone has another form."""
    days: str
    short_days: str
    halves: str
    era: str
    long_era: str
    zones: dict[str, str]
    """Short names of zones that are not the English ones, with the zones that have them."""
    has_own_digits: bool
    has_own_years: bool
    has_own_zone_names: bool

    @property
    def weeks(self) -> Weeks:
        return Weeks(self.first_day, self.least_days)

    def style(self, length: int) -> Style:
        """One of Java's, from `FULL` to `SHORT`."""
        day, time = self.date_styles.split("|")[length], self.time_styles.split("|")[length]
        return Style(day, time, self.date_with_time.format(date=day, time=time))

    def refusal(self, what: str) -> GooseneckError:
        advice = "choose another with `locale` in gooseneck.toml, or for the field"
        return GooseneckError(f"the {what} of the locale {self.name} are not supported; {advice}")


def locale_data(name: str = "") -> LocaleData:
    """By default, the run's. As in Java, what it has no data for is English."""
    return _locale_data(name or conventions().locale)


def check_locale(name: str) -> None:
    """For a name that was written for Gooseneck, where English in its place would be a surprise."""
    _check_variant(name)
    known, (language, *rest) = data_file("locales.json"), name.split("_")
    if len(rest) > 1 or not {_OLD_CODES.get(language, language), name} & known.keys():
        swapped = f"{''.join(rest).lower()}_{language.upper()}"
        near = suggest(swapped if swapped in known else name[:5], known)
        raise GooseneckError(f"unknown locale {name!r}{near}")


def _check_variant(name: str) -> None:
    if near := _VARIANTS.get(name[:8]):
        raise UnsupportedError(f"the locale {name} is not supported; the nearest is {near}")


@cache
def data_file(name: str) -> dict[str, Any]:
    content: dict[str, Any] = json.loads((Path(__file__).parent / "data" / name).read_bytes())
    return content


@cache
def _locale_data(name: str) -> LocaleData:
    _check_variant(name)
    language, country, *_ = *name.replace("-", "_").split("_"), ""
    language = _OLD_CODES.get(language.lower(), language.lower())
    known = data_file("locales.json")
    facts = known[""] | known.get(language, {}) | known.get(f"{language}_{country.upper()}", {})
    return LocaleData(name, **facts)
