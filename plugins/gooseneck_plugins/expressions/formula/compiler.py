"""Compiling a formula."""

import inspect
import operator
from collections.abc import Callable, Iterator
from datetime import datetime
from decimal import Decimal
from functools import partial
from typing import Any, get_type_hints

from lark import Token

from gooseneck import Context, GooseneckError
from gooseneck.errors import UnsupportedError, suggest
from gooseneck_plugins.expressions.compiled import Operands, Run
from gooseneck_plugins.expressions.formula import logic, numbers, texts, times  # noqa: F401
from gooseneck_plugins.expressions.formula.functions import FUNCTIONS, Lazy
from gooseneck_plugins.expressions.formula.values import (
    FormulaError,
    NotAvailableError,
    divide,
    order,
    power,
    to_date,
    to_logical,
    to_number,
    to_text,
    to_whole,
)
from gooseneck_plugins.expressions.parsing import Node, parse
from gooseneck_plugins.rows import Field, Type, converter
from gooseneck_plugins.rows.instants import Timestamp
from gooseneck_plugins.rows.number_masks import EXACT

Convert = Callable[[Any], Any]

_ARGUMENTS: dict[object, Convert] = {str: to_text, int: to_whole, bool: to_logical}
_ARGUMENTS |= {Decimal: to_number, datetime: to_date, float: lambda one: float(to_number(one))}
_ARITHMETIC: dict[str, Callable[[Decimal, Decimal], Decimal]] = {"/": divide, "^": power}
_ARITHMETIC |= {"+": EXACT.add, "-": EXACT.subtract, "*": EXACT.multiply}
_COMPARISONS = {"=": operator.eq, "<>": operator.ne, "<": operator.lt, ">": operator.gt}
_COMPARISONS |= {"<=": operator.le, ">=": operator.ge}
_FIELD_TYPES: dict[type, Type] = {str: "String", int: "Integer", float: "Number", bool: "Boolean"}
_FIELD_TYPES |= {Decimal: "BigNumber", datetime: "Date", Timestamp: "Timestamp", bytes: "Binary"}


def compile_formula(text: str, result: Field, operands: Operands, context: Context) -> Run:
    run = _Compiler(operands, context).compile(parse("formula", text).children[0])
    conversions: dict[type, Convert] = {type(None): lambda _: None}

    def converted(row: Any) -> Any:
        try:
            value = run(row)
            if type(value) not in conversions:
                conversions[type(value)] = _conversion(type(value), result)
            return conversions[type(value)](value)
        except NotAvailableError:
            return None
        except (ArithmeticError, ValueError) as error:
            raise FormulaError(f"{text!r} has no result: {error}") from None

    return converted


def unsupported_in(text: str) -> Iterator[UnsupportedError]:
    try:
        calls = parse("formula", text).find_data("call")
    except GooseneckError:
        return
    for name in sorted({str(call.children[0]).upper() for call in calls} - FUNCTIONS.keys()):
        yield _unknown(name)


def _unknown(name: str) -> UnsupportedError:
    return UnsupportedError(f"the function {name} is not supported{suggest(name, FUNCTIONS)}")


def _conversion(kind: type, result: Field) -> Convert:
    found = _FIELD_TYPES.get(kind)
    if found is None or (found in ("Boolean", "Binary") and found != result.type):
        raise GooseneckError(f"the formula gives {found or 'an array'}, not {result.type}")
    if found == "BigNumber" and result.type == "Date":
        return to_date
    return converter(Field(result.name, found), result.type)


class _Compiler:
    """Has a method for each kind of node in the grammar, which takes its children."""

    def __init__(self, operands: Operands, context: Context) -> None:
        self._operands, self._context = operands, context

    def compile(self, node: Any) -> Run:
        """An argument that is left out is null."""
        run: Run = getattr(self, node.data)(*node.children) if node else lambda _: None
        return run

    def number(self, token: Token) -> Run:
        value = Decimal(token)
        return lambda _: value

    def text(self, token: Token) -> Run:
        value = _unquoted(token)
        return lambda _: value

    def field(self, token: Token) -> Run:
        name = token[1:-1]
        is_quoted = len(name) > 1 and name[0] == name[-1] == '"'
        name = _unquoted(name) if is_quoted else name
        return self._operands.reader(self._operands.layout.position(name))

    def array(self, arguments: Node) -> Run:
        items = [self.compile(item) for item in arguments.children]
        return lambda row: [item(row) for item in items]

    def prefix(self, sign: Token, node: Node) -> Run:
        operand, apply = self.compile(node), EXACT.minus if sign == "-" else EXACT.plus
        return lambda row: apply(to_number(operand(row)))

    def percentage(self, node: Node) -> Run:
        operand = self.compile(node)
        return lambda row: to_number(operand(row)).scaleb(-2, EXACT)

    def binary(self, left: Node, sign: Token, right: Node) -> Run:
        one, other = self.compile(left), self.compile(right)
        if sign == "&":
            return lambda row: _joined(one(row), other(row))
        if holds := _COMPARISONS.get(sign):
            return lambda row: holds(order(one(row), other(row)), 0)
        compute = _ARITHMETIC[sign]
        return lambda row: compute(to_number(one(row)), to_number(other(row)))

    def call(self, token: Token, arguments: Node) -> Run:
        name = token.upper()
        if name not in FUNCTIONS:
            raise _unknown(name)
        function, hints = FUNCTIONS[name], get_type_hints(FUNCTIONS[name])
        if "context" in hints:
            function = partial(function, self._context)
        nodes = [] if arguments.children == [None] else arguments.children
        try:
            bound = inspect.signature(function).bind(*nodes).arguments
        except TypeError:
            raise GooseneckError(f"{name} cannot be called with {len(nodes)} arguments") from None
        runs = [
            self._argument(node, hints[parameter])
            for parameter, given in bound.items()
            for node in (given if isinstance(given, tuple) else [given])
        ]
        # Whatever a function computes is a decimal, as the results of operators are.
        is_computed = hints["return"] in (int, float)

        def run(row: Any) -> Any:
            try:
                result = function(*[argument(row) for argument in runs])
            except (ArithmeticError, ValueError, IndexError) as error:
                raise FormulaError(f"{name} has no result: {error}") from None
            return to_number(result) if is_computed else result

        return run

    def _argument(self, node: Any, hint: object) -> Run:
        run = self.compile(node)
        if hint == Lazy:
            return lambda row: partial(run, row)
        convert = _ARGUMENTS.get(hint)
        return (lambda row: convert(run(row))) if convert else run


def _unquoted(text: str) -> str:
    return text[1:-1].replace('""', '"')


def _joined(one: Any, other: Any) -> str:
    if one is None or other is None:
        raise NotAvailableError
    return to_text(one) + to_text(other)
