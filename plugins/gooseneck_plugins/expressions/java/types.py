"""The static types of Java expressions."""

from collections.abc import Callable
from datetime import datetime
from decimal import Decimal
from types import NoneType, UnionType
from typing import Any, NamedTuple, Union, get_args, get_origin

from gooseneck import GooseneckError
from gooseneck_plugins.expressions.classes import Char, Int
from gooseneck_plugins.expressions.compiled import Run
from gooseneck_plugins.expressions.jdk.dates import Date, Timestamp
from gooseneck_plugins.expressions.jdk.decimals import BigDecimal
from gooseneck_plugins.expressions.jdk.numbers import Boolean, Double, Integer, Long, narrowed
from gooseneck_plugins.expressions.jdk.strings import String
from gooseneck_plugins.rows import Type, instants

JavaType = Any
"""The name of a primitive type, "null", a class, or `list[...]` for an array."""

OF_FIELDS: dict[Type, JavaType] = {
    "None": String,
    "String": String,
    "Integer": Long,
    "Number": Double,
    "BigNumber": BigDecimal,
    "Date": Date,
    "Timestamp": Timestamp,
    "Boolean": Boolean,
    "Binary": list[Int],
}
BOXES: dict[JavaType, JavaType] = {"int": Integer, "long": Long, "double": Double}
BOXES |= {"boolean": Boolean, "char": String}
PRIMITIVES = {box: name for name, box in BOXES.items() if name != "char"}
NUMERIC = "char", "int", "long", "double"

_OF_HINTS: dict[Any, JavaType] = {Int: "int", Char: "char", int: "long", float: "double"}
_OF_HINTS |= {bool: "boolean", str: String, Decimal: BigDecimal, datetime: Date, Any: object}
_OF_HINTS |= {instants.Timestamp: Timestamp, bytes: list[Int], NoneType: "null"}


class Typed(NamedTuple):
    type: JavaType
    run: Run
    text: str = "a value"
    """What to call it in a message."""
    is_literal: bool = False

    @property
    def primitive(self) -> JavaType:
        return PRIMITIVES.get(self.type, self.type)

    def then(self, type_: JavaType, change: Callable[[Any], Any]) -> "Typed":
        run = self.run
        return Typed(type_, lambda row: change(run(row)))


def literal(type_: JavaType, value: Any) -> Typed:
    return Typed(type_, lambda _: value, is_literal=True)


def type_of_hint(hint: Any) -> JavaType:
    if get_origin(hint) in (Union, UnionType):
        kinds = [kind for kind in get_args(hint) if kind is not NoneType]
        return type_of_hint(kinds[0]) if len(kinds) == 1 else object
    return _OF_HINTS.get(hint, hint)


def class_of_value(value: Any) -> JavaType:
    kind = type_of_hint(type(value))
    return BOXES.get(kind, kind)


def is_array(type_: JavaType) -> bool:
    return getattr(type_, "__origin__", None) is list


def name_of(type_: JavaType) -> str:
    return "an array" if is_array(type_) else str(getattr(type_, "__name__", type_))


def not_null(operand: Typed) -> Run:
    if operand.type in BOXES:
        return operand.run
    run, message = operand.run, f"{operand.text} is null"

    def checked(row: Any) -> Any:
        value = run(row)
        if value is None:
            raise GooseneckError(message)
        return value

    return checked


def promoted(*operands: Typed) -> str:
    """The type in which arithmetic on these is done."""
    for operand in operands:
        if operand.primitive not in NUMERIC:
            raise GooseneckError(f"{operand.text} is {name_of(operand.type)}, not a number")
    return max("int", *(operand.primitive for operand in operands), key=NUMERIC.index)


def as_primitive(operand: Typed, target: str) -> Typed:
    """Unboxed, and widened or narrowed."""
    source = operand.primitive
    if source != target and (source not in NUMERIC or target not in NUMERIC):
        raise GooseneckError(f"{operand.text} is {name_of(operand.type)}, not {target}")
    value = Typed(source, not_null(operand))
    if source == "char" and target != "char":
        value = value.then("int", ord)
    if value.type == target or (value.type, target) == ("int", "long"):
        return Typed(target, value.run)
    return value.then(target, _CASTS[target])


_CASTS: dict[str, Callable[[Any], Any]] = {
    "double": float,
    "long": lambda number: narrowed(number, 64),
    "int": lambda number: narrowed(number, 32),
    "char": lambda number: chr(narrowed(number, 32) & 0xFFFF),
}
