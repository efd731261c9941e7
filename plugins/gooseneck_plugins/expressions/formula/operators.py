"""What a formula's signs do."""

import operator
from collections.abc import Callable
from datetime import datetime
from decimal import Decimal
from typing import Any

from gooseneck_plugins.base.conventions import conventions
from gooseneck_plugins.expressions.formula.arithmetic import divide, power
from gooseneck_plugins.expressions.formula.errors import (
    MisreadError,
    NotAvailableError,
)
from gooseneck_plugins.expressions.formula.values import (
    Flag,
    Stamp,
    Time,
    number_in,
    to_number,
    to_text,
)
from gooseneck_plugins.expressions.values import compare, to_units
from gooseneck_plugins.rows.number_masks import EXACT

Operator = Callable[[Any, Any], Any]

_EXACT_KINDS = int, Decimal


def order(one: Any, other: Any) -> int:
    """Two texts are compared as texts; other values as numbers, if both can be read as such."""
    if one is None or other is None:
        raise NotAvailableError
    kinds = {type(one), type(other)}
    if not (kinds <= {str, Flag} or kinds == {str, Stamp}):
        if isinstance(one, datetime) and isinstance(other, datetime) and kinds != {Time}:
            return compare(one, other)
        numbers = number_in(one), number_in(other)
        if None not in numbers:
            return compare(*numbers)
    return compare(to_units(to_text(one)), to_units(to_text(other)))


def equal(one: Any, other: Any) -> bool:
    if type(one) is type(other) and type(one) in (str, Decimal):
        return bool(one == other)
    return order(one, other) == 0


def _text_operand(value: str) -> Decimal:
    """A blank text counts as 0."""
    if (number := number_in(value)) is not None:
        return number
    if value.strip() and not conventions().loose_numbers:
        raise MisreadError(f"{value!r} is not a number, though Kettle counts it as 0")
    return Decimal(0)


def _numeric(compute: Callable[[Decimal, Decimal], Any]) -> Operator:
    return lambda one, other: compute(
        _text_operand(one) if type(one) is str else to_number(one),
        _text_operand(other) if type(other) is str else to_number(other),
    )


def _ordering(holds: Operator) -> Operator:
    def apply(one: Any, other: Any) -> Any:
        if type(one) in _EXACT_KINDS and type(other) in _EXACT_KINDS:
            return holds(one, other)
        return holds(order(one, other), 0)

    return apply


OPERATORS: dict[str, Operator] = {
    "+": _numeric(EXACT.add),
    "-": _numeric(EXACT.subtract),
    "*": _numeric(EXACT.multiply),
    "/": _numeric(divide),
    "^": _numeric(power),
    "&": lambda one, other: to_text(one) + to_text(other),
    "=": equal,
    "<>": lambda one, other: not equal(one, other),
    "<": _ordering(operator.lt),
    "<=": _ordering(operator.le),
    ">": _ordering(operator.gt),
    ">=": _ordering(operator.ge),
}
