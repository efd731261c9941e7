from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from gooseneck_plugins.expressions.classes import Int, java_class
from gooseneck_plugins.expressions.values import text_of

_END = object()


class Object:
    """What every object is."""


class JavaIterator:
    def __init__(self, items: Iterable[Any]) -> None:
        self._items = iter(list(items))
        self._next = next(self._items, _END)

    def has_next(self) -> bool:
        return self._next is not _END

    def next(self) -> object:
        if self._next is _END:
            raise LookupError("there are no more items")
        item, self._next = self._next, next(self._items, _END)
        return item


class _Collection:
    _items: Any

    def __iter__(self) -> Iterator[Any]:
        yield from self._items

    def size(self) -> Int:
        return len(self._items)

    def is_empty(self) -> bool:
        return not self._items

    def contains(self, item: object) -> bool:
        return item in self._items

    def clear(self) -> None:
        self._items.clear()

    def iterator(self) -> JavaIterator:
        return JavaIterator(self._items)

    def to_array(self, kind: object = None) -> list[object]:
        return list(self._items)

    def to_string(self) -> str:
        return f"[{', '.join(map(text_of, self._items))}]"


class ArrayList(_Collection):
    """A list."""

    def __init__(self, items: Iterable[Any] | int = ()) -> None:
        self._items = [] if isinstance(items, int) else list(items)

    def get(self, index: Int) -> object:
        return self._items[self._checked(index)]

    def set(self, index: Int, item: object) -> object:
        old, self._items[index] = self.get(index), item
        return old

    def add(self, first: Any, *item: object) -> bool:
        """An item, or an index and an item."""
        self._items.insert(*((first, *item) if item else (len(self._items), first)))
        return True

    def add_all(self, items: Iterable[Any]) -> bool:
        self._items += items
        return True

    def remove(self, which: object) -> object:
        if type(which) is int:
            return self._items.pop(self._checked(which))
        is_there = which in self._items
        if is_there:
            self._items.remove(which)
        return is_there

    def index_of(self, item: object) -> Int:
        return int(self._items.index(item)) if item in self._items else -1

    def _checked(self, index: int) -> int:
        if not 0 <= index < len(self._items):
            raise IndexError(f"there is no item {index} in a list of {len(self._items)}")
        return index


class HashSet(_Collection):
    """A set, in the order of first insertion."""

    def __init__(self, items: Iterable[Any] | int = ()) -> None:
        self._items = {} if isinstance(items, int) else dict.fromkeys(items)

    def add(self, item: object) -> bool:
        is_new = item not in self._items
        self._items[item] = None
        return is_new

    def remove(self, item: object) -> bool:
        return self._items.pop(item, _END) is not _END


class MapEntry:
    def __init__(self, key: object, value: object) -> None:
        self._key, self._value = key, value

    def get_key(self) -> object:
        return self._key

    def get_value(self) -> object:
        return self._value


class HashMap:
    """A map, in the order of first insertion."""

    def __init__(self, capacity: Int = 0) -> None:
        self._items: dict[object, object] = {}

    def get(self, key: object) -> object:
        return self._items.get(key)

    def get_or_default(self, key: object, fallback: object) -> object:
        return self._items.get(key, fallback)

    def put(self, key: object, value: object) -> object:
        old, self._items[key] = self._items.get(key), value
        return old

    def remove(self, key: object) -> object:
        return self._items.pop(key, None)

    def contains_key(self, key: object) -> bool:
        return key in self._items

    def contains_value(self, value: object) -> bool:
        return value in self._items.values()

    def size(self) -> Int:
        return len(self._items)

    def is_empty(self) -> bool:
        return not self._items

    def clear(self) -> None:
        self._items.clear()

    def key_set(self) -> HashSet:
        return HashSet(self._items)

    def values(self) -> ArrayList:
        return ArrayList(self._items.values())

    def entry_set(self) -> ArrayList:
        return ArrayList(MapEntry(*pair) for pair in self._items.items())

    def to_string(self) -> str:
        pairs = (f"{text_of(key)}={text_of(value)}" for key, value in self._items.items())
        return f"{{{', '.join(pairs)}}}"


class Arrays:
    """Lists and text from arrays."""

    @staticmethod
    def as_list(*items: Any) -> ArrayList:
        return ArrayList(items[0] if len(items) == 1 and isinstance(items[0], list) else items)

    @staticmethod
    def to_string(items: list[Any]) -> str:
        return ArrayList(items).to_string()


class Array:
    """Makes arrays."""

    @staticmethod
    def new_instance(kind: object, length: Int) -> list[object]:
        return [None] * length


OBJECT = java_class("java.lang.Object", Object)
ARRAY_LIST = java_class("java.util.ArrayList", ArrayList)
HASH_SET = java_class("java.util.HashSet", HashSet)
LINKED_HASH_SET = java_class("java.util.LinkedHashSet", HashSet)
HASH_MAP = java_class("java.util.HashMap", HashMap)
LINKED_HASH_MAP = java_class("java.util.LinkedHashMap", HashMap)
ARRAYS = java_class("java.util.Arrays", Arrays)
ARRAY = java_class("java.lang.reflect.Array", Array)
