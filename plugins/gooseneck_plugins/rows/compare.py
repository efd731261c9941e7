"""Kettle's order and equality of values."""

from collections.abc import Callable, Sequence
from typing import Any

from gooseneck import Place
from gooseneck_plugins.rows.collation import collator
from gooseneck_plugins.rows.fields import Field

Key = tuple[Any, ...]

_NULL = (0,)
_UNMASKED = "Integer", "Number", "Date"

ODD_LETTERS = str.maketrans("İıſµΣς", "iisμσσ")  # noqa: RUF001
"""The letters that Java, ignoring case, takes for another than their plain lower case."""


def unmasked(field: Field) -> Field:
    """A field as it is written to match a key that is text: numbers and dates lose their masks."""
    return Field.made(field.name, field.type) if field.type in _UNMASKED else field


def exactly(field: Field) -> Field:
    """A field as it is when only texts that are equal to the letter may match."""
    return field._replace(ignore_case=False, collation=None)


def text_key(field: Field) -> Callable[[str], str] | None:
    """What a field's texts are compared by, if not by themselves."""
    if field.type != "String":
        return None
    if field.collation is not None:
        return collator(field.collation)
    return fold_case if field.ignore_case else None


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
