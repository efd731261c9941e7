"""What the operators in a JSON path's filters mean."""

import operator
import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from gooseneck_plugins.steps.json.text import write_json

Compare = Callable[[Any, Any], bool]

MISSING = object()
"""The value of a path that leads nowhere. It equals nothing, not even null or itself."""

_NUMBERS = (int, float, Decimal)
_NUMERAL = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,9})?")


class MismatchError(Exception):
    """An operand is of a kind that its operator cannot take."""


def _kind(value: Any) -> type:
    return Decimal if type(value) in _NUMBERS else type(value)


def _exact(number: Any) -> Decimal:
    return Decimal(repr(number) if type(number) is float else number)


def _equal(left: Any, right: Any) -> bool:
    """The left side decides: a number equals `'1.50'`, but a text only the number's spelling."""
    kinds = _kind(left), _kind(right)
    if kinds == (str, Decimal):
        return bool(left == str(_exact(right)))
    if kinds == (Decimal, Decimal) or (kinds == (Decimal, str) and _NUMERAL.fullmatch(right)):
        return _exact(left) == _exact(right)
    return kinds[0] is kinds[1] and left is not MISSING and bool(left == right)


def _same(left: Any, right: Any) -> bool:
    return _kind(left) is _kind(right) and _equal(left, right)


def _ordered(holds: Compare) -> Compare:
    def compare(left: Any, right: Any) -> bool:
        if _kind(left) is _kind(right) is Decimal:
            left, right = _exact(left), _exact(right)
            return not (left.is_nan() or right.is_nan()) and holds(left, right)
        return type(left) is type(right) is str and holds(left, right)

    return compare


def _matches(left: Any, right: Any) -> bool:
    pattern, value = (left, right) if hasattr(left, "fullmatch") else (right, left)
    if not hasattr(pattern, "fullmatch"):
        return False
    text = write_json(value) if _kind(value) in (Decimal, bool) else value
    return bool(pattern.fullmatch(text if type(text) is str else ""))


def _items(value: Any) -> list[Any]:
    if type(value) is not list:
        raise MismatchError
    return value


def _among(value: Any, items: Any) -> bool:
    return type(items) is not dict and any(_equal(value, item) for item in _items(items))


def _contains(left: Any, right: Any) -> bool:
    if type(left) is str:
        return type(right) is str and right in left
    return type(left) is list and _among(right, left)


def _shared(left: Any, right: Any) -> list[bool]:
    """For each item on the left, whether the right has it."""
    return [_among(item, _items(right)) for item in _items(left)]


def _has_size(left: Any, right: Any) -> bool:
    return type(left) in (str, list) and _kind(right) is Decimal and len(left) == right // 1


def _is_empty(left: Any, right: Any) -> bool:
    return type(left) in (str, list, dict) and (not left) is right


COMPARISONS: dict[str, Compare] = {
    "==": _equal,
    "!=": lambda left, right: not _equal(left, right),
    "===": _same,
    "!==": lambda left, right: not _same(left, right),
    "<": _ordered(operator.lt),
    "<=": _ordered(operator.le),
    ">": _ordered(operator.gt),
    ">=": _ordered(operator.ge),
    "=~": _matches,
    "in": _among,
    "nin": lambda left, right: not _among(left, right),
    "contains": _contains,
    "subsetof": lambda left, right: all(_shared(left, right)),
    "anyof": lambda left, right: any(_shared(left, right)),
    "noneof": lambda left, right: not any(_shared(left, right)),
    "size": _has_size,
    "empty": _is_empty,
}
