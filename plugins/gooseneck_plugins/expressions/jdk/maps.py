"""Maps and sets, in the order that Java lists them."""

from __future__ import annotations

import struct
from collections.abc import Iterable, Iterator
from typing import Any

from gooseneck.errors import UnsupportedError
from gooseneck_plugins.expressions.classes import Int, java_class
from gooseneck_plugins.expressions.jdk.containers import ArrayList, Collection
from gooseneck_plugins.expressions.jdk.parameters import Item
from gooseneck_plugins.expressions.values import text_of
from gooseneck_plugins.rows.java_text import hash_code


class _Hashed:
    """Keys go by their place in a table, which doubles when it is three quarters full."""

    def __init__(self, capacity: int) -> None:
        self._items: dict[Any, Any] = {}
        self._slots = 1 << max(capacity - 1, 0).bit_length()

    def _store(self, key: object, value: object) -> None:
        self._items[key] = value
        if len(self._items) > self._slots * 0.75:
            self._slots *= 2

    def _keys(self) -> Iterable[Any]:
        return sorted(self._items, key=lambda key: _spread(key) % self._slots)


class _Linked(_Hashed):
    def _keys(self) -> Iterable[Any]:
        return self._items


class _Sorted(_Hashed):
    def _keys(self) -> Iterable[Any]:
        return sorted(self._items)


class HashSet(_Hashed, Collection):
    """A set."""

    def __init__(self, items: Iterable[Any] | int = 16) -> None:
        if isinstance(items, str):
            raise UnsupportedError("a set with a comparator is not supported")
        given = [] if isinstance(items, int) else list(items)
        super().__init__(items if isinstance(items, int) else max(len(given) * 4 // 3 + 1, 16))
        for item in given:
            self.add(item)

    def __iter__(self) -> Iterator[Any]:
        yield from self._keys()

    def add(self, item: Item) -> bool:
        is_new = item not in self._items
        self._store(item, True)
        return is_new

    def remove(self, item: Item) -> bool:
        return bool(self._items.pop(item, False))


class LinkedHashSet(_Linked, HashSet):
    """A set, in the order of first insertion."""


class TreeSet(_Sorted, HashSet):
    """A sorted set."""


class MapEntry:
    def __init__(self, key: Item, value: Item) -> None:
        self._key, self._value = key, value

    def get_key(self) -> object:
        return self._key

    def get_value(self) -> object:
        return self._value

    def to_string(self) -> str:
        return f"{text_of(self._key)}={text_of(self._value)}"


class HashMap(_Hashed):
    """A map."""

    def __init__(self, capacity: Int = 16) -> None:
        super().__init__(capacity)

    def get(self, key: Item) -> object:
        return self._items.get(key)

    def get_or_default(self, key: Item, fallback: Item) -> object:
        return self._items.get(key, fallback)

    def put(self, key: Item, value: Item) -> object:
        old = self._items.get(key)
        self._store(key, value)
        return old

    def remove(self, key: Item) -> object:
        return self._items.pop(key, None)

    def contains_key(self, key: Item) -> bool:
        return key in self._items

    def contains_value(self, value: Item) -> bool:
        return value in self._items.values()

    def size(self) -> Int:
        return len(self._items)

    def is_empty(self) -> bool:
        return not self._items

    def clear(self) -> None:
        self._items.clear()

    def key_set(self) -> HashSet:
        return LinkedHashSet(self._keys())

    def values(self) -> ArrayList:
        return ArrayList(map(self.get, self._keys()))

    def entry_set(self) -> ArrayList:
        return ArrayList(MapEntry(key, self.get(key)) for key in self._keys())

    def to_string(self) -> str:
        return f"{{{', '.join(map(text_of, self.entry_set()))}}}"


class LinkedHashMap(_Linked, HashMap):
    """A map, in the order of first insertion."""


class TreeMap(_Sorted, HashMap):
    """A map, in the order of its keys."""


def _spread(key: object) -> int:
    """A key's hash code, with its high bits mixed into the low ones."""
    if isinstance(key, float):
        key = int.from_bytes(struct.pack(">d", key))
    if isinstance(key, int):
        code = key ^ key >> 32
    else:
        code = hash_code(key) if isinstance(key, str) else 0
    code %= 2**32
    return code ^ code >> 16


HASH_SET = java_class("java.util.HashSet", HashSet)
LINKED_HASH_SET = java_class("java.util.LinkedHashSet", LinkedHashSet)
TREE_SET = java_class("java.util.TreeSet", TreeSet)
HASH_MAP = java_class("java.util.HashMap", HashMap)
LINKED_HASH_MAP = java_class("java.util.LinkedHashMap", LinkedHashMap)
TREE_MAP = java_class("java.util.TreeMap", TreeMap)
