"""A formula's values, and how one kind is taken for another."""

import decimal
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from decimal import Decimal
from math import isfinite
from typing import Any

from gooseneck import GooseneckError
from gooseneck_plugins.base.machine import ENGLISH
from gooseneck_plugins.expressions.values import compare
from gooseneck_plugins.rows.instants import clock, local
from gooseneck_plugins.rows.number_masks import EXACT, number_mask

_DAY_ZERO = datetime(1899, 12, 30)
_DAY = 86_400_000
_DIVISION = decimal.Context(prec=60, rounding=decimal.ROUND_HALF_UP)
NUMBERS = (Decimal, int, float)


class FormulaError(GooseneckError):
    """An error value, which ISERROR can see."""


class NotAvailableError(FormulaError):
    """What computing with null gives. A formula that ends in it is null."""

    def __init__(self) -> None:
        super().__init__("not available")


def to_number(value: Any) -> Decimal:
    """A date is its number of days since 30 December 1899."""
    if type(value) is Decimal:
        return value
    if value is None:
        raise NotAvailableError
    if isinstance(value, int):
        return Decimal(value)
    if type(value) is float and isfinite(value):
        return Decimal(repr(value))
    if isinstance(value, datetime):
        return divide(
            Decimal((clock(value) - _DAY_ZERO) // timedelta(milliseconds=1)), Decimal(_DAY)
        )
    with suppress(decimal.InvalidOperation):
        if (number := Decimal(str(value))).is_finite() and abs(number.adjusted()) < 10_000:
            return number
    with suppress(ValueError):
        return to_number(_parse_date(str(value)))
    raise FormulaError(f"{value!r} is not a number")


def to_whole(value: Any) -> int:
    return value if type(value) is int else int(to_number(value))


def to_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime):
        return clock(value).isoformat(" ", "seconds").removesuffix(" 00:00:00")
    if isinstance(value, NUMBERS):
        return str(value) if type(value) is int else _number_text(value)
    raise FormulaError(f"{value!r} is not a text")


def to_logical(value: Any) -> bool:
    if isinstance(value, str):
        if value.upper() not in ("TRUE", "FALSE"):
            raise FormulaError(f"{value!r} is neither true nor false")
        return value.upper() == "TRUE"
    return bool(value)


def to_date(value: Any) -> datetime:
    if isinstance(value, datetime):
        return local(value)
    if isinstance(value, str):
        with suppress(ValueError):
            return local(_parse_date(value))
    return local(_DAY_ZERO + timedelta(milliseconds=round(EXACT.multiply(to_number(value), _DAY))))


def divide(one: Decimal, other: Decimal) -> Decimal:
    if not other:
        raise FormulaError("division by zero")
    quotient = _DIVISION.divide(one, other)
    # Kettle keeps forty decimals.
    if int(quotient.as_tuple().exponent) < -40:
        return quotient.quantize(Decimal("1e-40"), decimal.ROUND_HALF_UP, EXACT).normalize(EXACT)
    return quotient


def power(base: Decimal, exponent: Decimal) -> Decimal:
    result = float(base) ** float(exponent)
    if isinstance(result, complex):
        raise FormulaError(f"{base} has no power {exponent}")
    return Decimal(repr(result))


def order(one: Any, other: Any) -> int:
    """Beside a text, anything is compared as text, with its case."""
    if one is None or other is None:
        raise NotAvailableError
    if type(one) is type(other):
        return compare(one, other)
    if isinstance(one, str) or isinstance(other, str):
        return compare(to_text(one), to_text(other))
    return compare(to_number(one), to_number(other))


def _number_text(number: Any) -> str:
    return number_mask("0.#########", locale=ENGLISH).format(number)


def flat(values: Iterable[Any]) -> list[Any]:
    """With the items of arrays in the arrays' place."""
    return [item for one in values for item in (flat(one) if isinstance(one, list) else [one])]


def _parse_date(text: str) -> datetime:
    text = text.strip()
    if text[1:3].count(":"):
        text = f"{_DAY_ZERO:%Y-%m-%d} {text.zfill(8 if text.count(':') > 1 else 5)}"
    elif text[4:5] not in ("-", "/"):
        raise ValueError(text)
    return datetime.fromisoformat(text.replace("/", "-")).replace(tzinfo=None)
