"""Functions that decide and test."""

from typing import Any

from gooseneck_plugins.expressions.formula.errors import FormulaError, NotAvailableError
from gooseneck_plugins.expressions.formula.functions import Lazy, function
from gooseneck_plugins.expressions.formula.operators import equal
from gooseneck_plugins.expressions.formula.values import NUMBERS, Flag, flat, to_logical


@function
def if_(test: bool, chosen: Lazy, rest: Lazy = lambda: None) -> Any:
    if test:
        return chosen()
    return False if (value := rest()) is None else value


@function
def and_(*tests: Lazy) -> bool:
    return all(to_logical(test()) for test in tests)


@function
def or_(*tests: Lazy) -> bool:
    return any(to_logical(test()) for test in tests)


@function
def xor(*tests: bool) -> bool:
    return sum(tests) % 2 == 1


@function
def not_(test: bool) -> bool:
    return not test


@function
def true() -> bool:
    return True


@function
def false() -> bool:
    return False


@function
def null() -> None:
    raise NotAvailableError


@function
def error(message: str, code: int = -1) -> None:
    raise FormulaError(message)


@function
def na() -> None:
    raise NotAvailableError


@function
def choose(position: int, *choices: Lazy) -> Any:
    if not 1 <= position <= len(choices):
        raise FormulaError(f"there is no choice {position}")
    return choices[position - 1]()


@function
def ifna(value: Lazy, fallback: Lazy) -> Any:
    try:
        result = value()
    except NotAvailableError:
        result = None
    return fallback() if result is None else result


@function
def in_(value: Any, *others: Lazy) -> bool:
    return any(equal(value, one) for other in others for one in flat([other()]))


@function
def equals(one: Any, other: Any) -> bool:
    return equal(one, other)


@function
def isblank(value: Lazy) -> bool:
    return isna(value)


@function
def isna(value: Lazy) -> bool:
    return isinstance(_error_of(value), NotAvailableError)


@function
def iserror(value: Lazy) -> bool:
    return _error_of(value) is not None


@function
def iserr(value: Lazy) -> bool:
    return not isinstance(_error_of(value), NotAvailableError | None)


@function
def isnumber(value: Any) -> bool:
    return type(value) in NUMBERS


@function
def istext(value: Lazy) -> bool:
    try:
        return isinstance(value(), str)
    except FormulaError:
        return False


@function
def isnontext(value: Lazy) -> bool:
    return not istext(value)


@function
def islogical(value: Any) -> bool:
    return isinstance(value, bool | Flag)


@function
def iseven(number: int) -> bool:
    return number % 2 == 0


@function
def isodd(number: int) -> bool:
    return number % 2 == 1


def _error_of(value: Lazy) -> FormulaError | None:
    try:
        return NotAvailableError() if value() is None else None
    except FormulaError as error:
        return error
