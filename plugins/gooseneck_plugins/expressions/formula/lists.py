"""Functions of any number of values, and of arrays. An array is a list of lines."""

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from decimal import Decimal
from functools import reduce
from typing import Any

from gooseneck_plugins.expressions.formula.arithmetic import divide
from gooseneck_plugins.expressions.formula.errors import FormulaError
from gooseneck_plugins.expressions.formula.functions import FUNCTIONS, Lazy, function
from gooseneck_plugins.expressions.formula.logic import isblank
from gooseneck_plugins.expressions.formula.operators import equal
from gooseneck_plugins.expressions.formula.values import flat, number_in, to_number, to_text
from gooseneck_plugins.rows.number_masks import EXACT

Summary = Callable[[list[Decimal]], Decimal]


@function
def count(*values: Lazy) -> int:
    found = 0
    for value in values:
        with suppress(FormulaError):
            found += len(_numbers([value()]))
    return found


@function
def counta(*values: Lazy) -> int:
    return sum(len(flat([value()])) for value in values if not isblank(value))


@function
def countblank(*values: Lazy) -> int:
    return sum(map(isblank, values))


@function
def var(*numbers: float) -> float:
    mean = sum(numbers) / len(numbers)
    return sum(math.pow(number - mean, 2) for number in numbers) / (len(numbers) - 1)


@function
def index(array: Any, line: int, column: int = 1) -> Any:
    if line < 1 or column < 1:
        raise FormulaError("an array's lines and columns count from 1")
    return (array if isinstance(array, list) else [[array]])[line - 1][column - 1]


@function
def arraycontains(array: Any, *wanted: Any) -> bool:
    return all(any(equal(item, one) for item in flat([array])) for one in flat(wanted))


@function
def arrayconcatenate(*arrays: Any) -> list[Any]:
    return [[item] for item in flat(arrays)]


@function
def arraymid(array: Any, start: int, count: int) -> list[Any]:
    if start < 1 or count < 0:
        raise FormulaError(f"cannot take {count} items from position {start}")
    return arrayconcatenate(array)[start - 1 :][:count]


@function
def arrayleft(array: Any, count: int = 1) -> list[Any]:
    return arraymid(array, 1, count)


@function
def arrayright(array: Any, count: int = 1) -> list[Any]:
    return arraymid(array, max(len(flat([array])) - count, 0) + 1, count)


@function
def csvtext(array: Any, is_quoted: bool = False, separator: str = ",", quote: str = '"') -> str:
    texts = [to_text(item) for item in flat([array])]
    if is_quoted:
        texts = [quote[0] + text.replace(quote[0], quote[0] * 2) + quote[0] for text in texts]
    return separator.join(texts)


def _numbers(values: Iterable[Any]) -> list[Decimal]:
    """Texts in arrays are passed over."""
    numbers = []
    for value in values:
        is_array = isinstance(value, list)
        numbers += [one for one in flat(value) if type(one) is not str] if is_array else [value]
    return [to_number(number) for number in numbers]


def _sum(numbers: list[Decimal]) -> Decimal:
    return reduce(EXACT.add, numbers, Decimal(0))


def _summarise(name: str, summary: Summary) -> None:
    """With a final A, a function counts as 0 what is not a number."""

    def of_numbers(*values: Any) -> Decimal:
        return summary(_numbers(values))

    def of_all(*values: Any) -> Decimal:
        numbers = map(number_in, flat(values))
        return summary([Decimal(0) if number is None else number for number in numbers])

    FUNCTIONS.update({name: of_numbers, f"{name}A": of_all})


_summarise("SUM", _sum)
_summarise("AVERAGE", lambda numbers: divide(_sum(numbers), Decimal(len(numbers))))
_summarise("MAX", lambda numbers: max(numbers, default=Decimal(0)))
_summarise("MIN", lambda numbers: min(numbers, default=Decimal(0)))
