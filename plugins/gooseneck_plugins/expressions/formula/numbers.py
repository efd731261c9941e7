"""Functions of numbers."""

import decimal
import math
import random
from collections.abc import Callable, Iterable
from decimal import Decimal
from functools import reduce
from typing import Any

from gooseneck import Context
from gooseneck_plugins.expressions.classes import require_real_run
from gooseneck_plugins.expressions.formula.functions import FUNCTIONS, function
from gooseneck_plugins.expressions.formula.values import NUMBERS, divide, flat, power, to_number
from gooseneck_plugins.rows.number_masks import EXACT


@function
def abs_(number: Decimal) -> Decimal:
    return number.copy_abs()


@function
def int_(number: Decimal) -> int:
    return math.floor(number)


@function
def even(number: Decimal) -> Decimal:
    return Decimal(math.ceil(number.copy_abs() / 2) * 2).copy_sign(number)


@function
def odd(number: Decimal) -> Decimal:
    return Decimal(math.ceil(number.copy_abs()) | 1).copy_sign(number)


@function
def mod(number: Decimal, divisor: Decimal) -> Decimal:
    return EXACT.subtract(number, EXACT.multiply(divisor, math.floor(divide(number, divisor))))


@function
def round_(number: Decimal, places: int = 0) -> Decimal:
    return number.quantize(Decimal(1).scaleb(-places), decimal.ROUND_HALF_UP, EXACT)


@function
def power_(base: Decimal, exponent: Decimal) -> Decimal:
    return power(base, exponent)


@function
def log(number: float, base: float = 10) -> float:
    return math.log10(number) if base == 10 else math.log(number, base)


@function
def atan2(x: float, y: float) -> float:
    return math.atan2(y, x)


@function
def pi() -> float:
    return math.pi


@function
def rand(context: Context) -> float:
    require_real_run(context, "drawing a random number", "external")
    return random.random()


@function
def n(value: Any) -> Decimal:
    return Decimal(0) if value is None or isinstance(value, str) else to_number(value)


@function
def value(number: Decimal) -> Decimal:
    return number


@function
def sum_(*values: Any) -> Decimal:
    return reduce(EXACT.add, _numbers(values), Decimal(0))


@function
def average(*values: Any) -> Decimal:
    return divide(sum_(*values), Decimal(len(_numbers(values))))


@function
def max_(*values: Any) -> Decimal:
    return max(_numbers(values), default=Decimal(0))


@function
def min_(*values: Any) -> Decimal:
    return min(_numbers(values), default=Decimal(0))


@function
def count(*values: Any) -> int:
    return sum(type(value) in NUMBERS for value in flat(values))


@function
def counta(*values: Any) -> int:
    return sum(value is not None for value in flat(values))


@function
def countblank(*values: Any) -> int:
    return sum(value is None for value in flat(values))


def _numbers(values: Iterable[Any]) -> list[Decimal]:
    return [to_number(value) for value in flat(values) if value is not None]


def _real(compute: Callable[[float], float]) -> Callable[[float], float]:
    def apply(number: float) -> float:
        return compute(number)

    return apply


_REAL = "sqrt", "exp", "log10", "sin", "cos", "tan", "asin", "acos", "atan", "acosh"
FUNCTIONS.update({name.upper(): _real(getattr(math, name)) for name in _REAL}, LN=_real(math.log))
FUNCTIONS.update(SUMA=sum_, AVERAGEA=average, MAXA=max_, MINA=min_)
