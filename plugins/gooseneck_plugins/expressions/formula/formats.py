"""Functions that write a value by a mask, in the run's locale."""

import re
from datetime import datetime
from typing import Any

from gooseneck.substitution import LENGTH_LIMIT
from gooseneck_plugins.expressions.formula.errors import FormulaError
from gooseneck_plugins.expressions.formula.functions import function
from gooseneck_plugins.expressions.formula.values import number_in, to_date, to_number, to_text
from gooseneck_plugins.rows.date_masks import date_mask
from gooseneck_plugins.rows.locales import locale_data
from gooseneck_plugins.rows.number_masks import number_mask

_LAST_DIGITS = re.compile(r"0(?:\.[0#]*)?(?![0#,.])")


@function
def text(value: Any, mask: str = "") -> str:
    """The mask is one of Java's."""
    if not mask or number_in(value) is None:
        return to_text(value)
    if isinstance(value, datetime) or not set(mask) & set("0#"):
        return date_mask(mask).format(to_date(value))
    return _written(value, mask)


@function
def fixed(value: Any, places: int | None = None, ungrouped: bool = False) -> str:
    mask = locale_data().number_mask
    return _written(value, mask.replace(",", "") if ungrouped else mask, places)


@function
def dollar(value: Any, places: int | None = None) -> str:
    return _written(value, locale_data().money_mask, places)


def _written(value: Any, mask: str, places: int | None = None) -> str:
    if places is not None:
        if places > LENGTH_LIMIT:
            raise FormulaError(f"cannot write {places} decimals")
        mask = _LAST_DIGITS.sub(f"0.{'0' * places}".rstrip("."), mask)
    # A double is rounded by its binary value.
    return number_mask(mask).format(value if type(value) is float else to_number(value))
