"""Sums and statistics of a list of values, equal to Kettle's to the last digit."""

import math
from collections.abc import Sequence
from decimal import Context, Decimal
from functools import reduce
from operator import add
from typing import Any

from gooseneck_plugins.rows.fields import Type
from gooseneck_plugins.rows.number_masks import EXACT

_DECIMAL128 = Context(34)

ZEROS: dict[Type, Any] = {"Integer": 0, "Number": 0.0, "BigNumber": Decimal(0), "String": ""}


def plus(left: Any, right: Any) -> Any:
    """Null adds nothing."""
    if left is None or right is None:
        return right if left is None else left
    return EXACT.add(left, right) if isinstance(left, Decimal) else left + right


def total(values: Sequence[Any]) -> Any:
    """Adds from left to right. Python's `sum` and Polars' are more exact, and so differ."""
    return reduce(EXACT.add if isinstance(values[0], Decimal) else add, values)


def quotient(amount: Any, count: int) -> Any:
    """An average in the type of its sum: an Integer's drops the fraction."""
    if amount is None:
        return None
    if isinstance(amount, int):
        return amount // count if amount >= 0 else -(-amount // count)
    if isinstance(amount, float):
        return amount / count
    enough = Context(len(amount.as_tuple().digits) + count.bit_length())
    exact = enough.divide(amount, count)
    result = exact if EXACT.multiply(exact, count) == amount else _DECIMAL128.divide(amount, count)
    return Decimal(f"{result.normalize(EXACT):f}")


def percentile(values: Sequence[float], percent: float) -> float:
    """Interpolates at `percent` of one more than the count."""
    ranked = sorted(values)
    position = min(max(percent * (len(ranked) + 1) / 100, 1), len(ranked))
    whole = int(position)
    below = ranked[whole - 1]
    return below + (position - whole) * (ranked[whole] - below) if position > whole else below


def nearest_rank(values: Sequence[float], percent: float) -> float:
    return sorted(values)[math.ceil(percent / 100 * len(values)) - 1]


def deviation(values: Sequence[float], *, of_sample: bool) -> float:
    """By Welford's method."""
    mean = squares = 0.0
    for count, value in enumerate(values, 1):
        distance = value - mean
        mean += distance / count
        squares += distance * (value - mean)
    freedom = len(values) - of_sample
    return math.sqrt(squares / freedom) if freedom else math.nan
