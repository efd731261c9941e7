"""Functions of numbers."""

import decimal
import math
import random
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from gooseneck import Context
from gooseneck_plugins.expressions.classes import require_real_run
from gooseneck_plugins.expressions.formula.arithmetic import divide, floor, power
from gooseneck_plugins.expressions.formula.errors import FormulaError
from gooseneck_plugins.expressions.formula.functions import FUNCTIONS, function
from gooseneck_plugins.expressions.formula.values import number_in
from gooseneck_plugins.rows.number_masks import EXACT


@function
def abs_(number: Decimal) -> Decimal:
    return number.copy_abs()


@function
def int_(number: Decimal) -> Decimal:
    return Decimal(floor(number))


@function
def even(number: Decimal) -> Decimal:
    return Decimal(math.ceil(number.copy_abs() / 2) * 2).copy_sign(number)


@function
def odd(number: Decimal) -> Decimal:
    return Decimal(math.ceil(number.copy_abs()) | 1).copy_sign(number)


@function
def mod(number: Decimal, divisor: Decimal) -> Decimal:
    if not divisor:
        raise FormulaError("division by zero")
    rest = EXACT.remainder(number, divisor)
    return EXACT.add(rest, divisor) if rest and (rest < 0) != (divisor < 0) else rest


@function
def round_(number: Decimal, places: int = 0) -> Decimal:
    return number.quantize(Decimal(1).scaleb(-places), decimal.ROUND_HALF_UP, EXACT)


@function
def power_(base: Decimal, exponent: Decimal) -> float:
    return power(base, exponent)


@function
def log(number: float, base: float = 10) -> float:
    return math.log10(number) if base == 10 else math.log(number, base)


@function
def log10(number: float) -> Decimal:
    """A power of ten gives a whole number, which Kettle's quotient may fall short of."""
    if (exponent := math.log10(number)).is_integer():
        return Decimal(exponent)
    return divide(Decimal(math.log(number)), Decimal(math.log(10)))


@function
def acosh(number: float) -> float:
    return math.log(number + math.sqrt(number * number - 1))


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
    return Decimal(0) if (number := number_in(value)) is None else number


@function
def value(number: Decimal) -> Decimal:
    return number


def _real(compute: Callable[[float], float]) -> Callable[[float], float]:
    def apply(number: float) -> float:
        return compute(number)

    return apply


_REAL = "sqrt", "exp", "sin", "cos", "tan", "asin", "acos", "atan"
FUNCTIONS.update({name.upper(): _real(getattr(math, name)) for name in _REAL}, LN=_real(math.log))
