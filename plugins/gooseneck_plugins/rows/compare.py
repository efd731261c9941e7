"""Kettle's order and equality of values."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from gooseneck import Place
from gooseneck_plugins.rows.fields import Field

Key = tuple[Any, ...]

_NULL = (0,)
_UNMASKED = "Integer", "Number", "Date"

ODD_LETTERS = str.maketrans("İıſµΣς", "iisμσσ")  # noqa: RUF001
"""The letters that Java, ignoring case, takes for another than their plain lower case."""


class Order(NamedTuple):
    """How a field was sorted. It travels with the field, and later groups and joins go by it."""

    descending: bool = False
    ignore_case: bool = False


class _Descending(Field):
    order = Order(descending=True)


class _Caseless(Field):
    order = Order(ignore_case=True)


class _DescendingCaseless(Field):
    order = Order(descending=True, ignore_case=True)


_FIELD_CLASSES = {cls.order: cls for cls in (_Descending, _Caseless, _DescendingCaseless)}


def order_of(field: Field) -> Order:
    return getattr(field, "order", Order())


def ordered(field: Field, **changes: bool) -> Field:
    """The same field, with `descending` or `ignore_case` changed."""
    return _FIELD_CLASSES.get(order_of(field)._replace(**changes), Field)._make(field)


def unmasked(field: Field) -> Field:
    """A field as it is written to match a key that is text: numbers and dates lose their masks."""
    return Field.made(field.name, field.type) if field.type in _UNMASKED else field


def fold_case(text: str) -> str:
    return text.translate(ODD_LETTERS).lower()


def is_null(value: object) -> bool:
    """An empty string counts as null."""
    return value is None or value == ""


def empty_is_null(place: Place) -> bool:
    """Whether an empty string counts as null here, as it does unless a global says otherwise."""
    return place.engine.globals.text("KETTLE_EMPTY_STRING_DIFFERS_FROM_NULL") not in ("Y", "y")


def sort_key(positions: Sequence[int]) -> Callable[[tuple[Any, ...]], Key]:
    """Orders and groups rows by some fields. Null equals null, and is less than every value."""

    def key(row: tuple[Any, ...]) -> Key:
        return tuple([_NULL if is_null(value := row[at]) else (1, value) for at in positions])

    return key
