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
from gooseneck_plugins.expressions.formula.errors import FormulaError
from gooseneck_plugins.rows.date_masks import date_mask
from gooseneck_plugins.rows.locales import MEDIUM, locale_data
from gooseneck_plugins.rows.loose_numbers import WAY_BACK, LooseNumberError
from gooseneck_plugins.rows.number_masks import number_mask

_PLAIN_NUMBER = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d{1,4})?")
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
    if _PLAIN_NUMBER.fullmatch(text):
        return Decimal(text)
    try:
        return _read(text, conventions()) if any(map(str.isdigit, text)) else None
    except LooseNumberError:
        raise FormulaError(f"{text!r} has a grouping symbol out of place{WAY_BACK}") from None


@lru_cache(maxsize=4096)
def _read(text: str, run: Conventions) -> Decimal | datetime | None:
    for mask, locale in _date_masks(run.locale):
        with suppress(ValueError):
            return date_mask(mask + _END, locale).parse(text + _END)
    for locale in run.locale, ENGLISH:
        data = locale_data(locale)
        for mask in "0.#", data.money_mask, data.number_mask, data.percent_mask:
            with suppress(ValueError):
                reader = number_mask(mask, locale=locale)
                number = reader.parse(text, checks_groups=not run.loose_numbers)
                return number if reader.multiplier == 1 else without_zeros(number)
    return Decimal(text) if _PLAIN_NUMBER.fullmatch(text.strip()) else None


@lru_cache(maxsize=16)
def _date_masks(locale: str) -> list[tuple[str, str]]:
    masks = []
    for own, american, iso in zip(styles(locale), styles(ENGLISH), _ISO, strict=True):
        masks += [(mask, locale) for mask in own] + [(mask, ENGLISH) for mask in american + iso]
    return [*dict.fromkeys(masks), *((mask, ENGLISH) for mask in _ALSO)]
