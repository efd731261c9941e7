"""The ways in which a locale writes numbers and dates, and reading a text in any of them."""

import re
from contextlib import suppress
from datetime import datetime
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from gooseneck_plugins.base.conventions import Conventions, conventions
from gooseneck_plugins.base.machine import ENGLISH
from gooseneck_plugins.expressions.formula.arithmetic import without_zeros
from gooseneck_plugins.expressions.formula.errors import MisreadError
from gooseneck_plugins.rows.convert import PLAIN_NUMBER
from gooseneck_plugins.rows.date_masks import DateMask, date_mask
from gooseneck_plugins.rows.locales import MEDIUM, locale_data
from gooseneck_plugins.rows.loose_numbers import LooseNumberError
from gooseneck_plugins.rows.number_masks import NumberMask, number_mask

_DECIMAL_COMMA = re.compile(r"-?[0-9]+,[0-9]+")
"""No style of date looks like this."""
_END = "\0"
"""Closes a mask and its text, since a date's mask alone would read only the text's start."""


class Styles(NamedTuple):
    """Masks, in the order in which they are tried. The first of each kind also writes."""

    moments: list[str]
    days: list[str]
    times: list[str]


_ISO = Styles(
    ["yyyy-MM-dd HH:mm:ss", "yyyy-MM-dd'T'HH:mm:ss.SSSZ"], ["yyyy-MM-dd"], ["HH:mm:ss", "HH:mm"]
)
_ALSO = "yyyy-MM-dd'T'HH:mm:ss", "yyyy-MM-dd HH:mm", "yyyy/MM/dd HH:mm:ss", "yyyy/MM/dd"
"""Kettle reads none of these."""


def styles(locale: str = "") -> Styles:
    days, times, moments = zip(*map(locale_data(locale).style, range(4)), strict=True)
    return Styles([*moments], [*days], [*times[MEDIUM:]])


def read(text: str) -> Decimal | datetime | None:
    """A plain number, or else a date or a number as the run's locale or America writes it."""
    if PLAIN_NUMBER.fullmatch(text):
        return Decimal(text)
    try:
        return _read(text, conventions()) if any(map(str.isdigit, text)) else None
    except LooseNumberError:
        raise MisreadError(f"{text!r} has a grouping symbol out of place") from None


@lru_cache(maxsize=4096)
def _read(text: str, run: Conventions) -> Decimal | datetime | None:
    for dates in () if _DECIMAL_COMMA.fullmatch(text) else _date_masks(run):
        with suppress(ValueError):
            return dates.parse(text + _END)
    for numbers in _number_masks(run):
        with suppress(ValueError):
            number = numbers.parse(text, checks_groups=not run.loose_numbers)
            return number if numbers.multiplier == 1 else without_zeros(number)
    return Decimal(text) if PLAIN_NUMBER.fullmatch(text.strip()) else None


@lru_cache(maxsize=16)
def _date_masks(run: Conventions) -> list[DateMask]:
    masks = []
    for own, american, iso in zip(styles(run.locale), styles(ENGLISH), _ISO, strict=True):
        masks += [(mask, run.locale) for mask in own] + [(mask, ENGLISH) for mask in american + iso]
    masks += [(mask, ENGLISH) for mask in _ALSO]
    return [date_mask(mask + _END, locale) for mask, locale in dict.fromkeys(masks)]


@lru_cache(maxsize=16)
def _number_masks(run: Conventions) -> list[NumberMask]:
    return [
        number_mask(mask, locale=data.name)
        for data in map(locale_data, (run.locale, ENGLISH))
        for mask in ("0.#", data.money_mask, data.number_mask, data.percent_mask)
    ]
