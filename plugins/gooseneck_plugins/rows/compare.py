"""Kettle's order and equality of values."""

from collections.abc import Callable, Sequence
from typing import Any

Key = tuple[Any, ...]

_NULL = (0,)


def is_null(value: object) -> bool:
    """An empty string counts as null."""
    return value is None or value == ""


def sort_key(positions: Sequence[int]) -> Callable[[tuple[Any, ...]], Key]:
    """Orders and groups rows by some fields. Null equals null, and is less than every value."""

    def key(row: tuple[Any, ...]) -> Key:
        return tuple([_NULL if is_null(value := row[at]) else (1, value) for at in positions])

    return key
