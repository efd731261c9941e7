"""Reading and setting the settings of one node, or of a whole file."""

from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from typing import Any

from gooseneck import Component, GooseneckError, Location
from gooseneck.definition import Configured, Data
from gooseneck.errors import InvalidError
from gooseneck_plugins.injection.paths import EVERY, Part, Target, leaves, resolve
from gooseneck_plugins.injection.values import fitted, in_full
from gooseneck_plugins.settings.shape import Shape, shape_of


class Editor:
    """`editor["formula[0].formula_string"] = "a + b"`. A change that fails leaves nothing behind.

    The index just past the end of a list adds an item. A column such as `fields[].name` reads as a
    list; set to a list it overwrites from the top, adding items as needed, and set to one value it
    fills every item.
    """

    def __init__(self, component: Component, data: Data, location: Location) -> None:
        self.component = component
        self.shape = shape_of(component)
        self.data = data
        self.location = location

    def __getitem__(self, path: str | Target) -> Any:
        target = self.target(path)
        try:
            return _read(self.shape, self.data, target.path)
        except GooseneckError as error:
            raise InvalidError(f"{target}: {error.message}", self.location) from None

    def __setitem__(self, path: str | Target, value: Any) -> None:
        target = self.target(path)
        self._change(target, lambda shape, _, given: fitted(shape, given), value)

    def __delitem__(self, path: str | Target) -> None:
        """Remove an item from its list, or give any other setting its default."""
        target = self.target(path)
        position = target.path[-1]
        if not isinstance(position, int):
            self[target] = None
            return
        self[target]  # Fails if there is no such item.

        def without(_: Shape, items: list[Any], __: Any) -> list[Any]:
            del items[position]
            return items

        self._change(Target(target.path[:-1], target.shape), without, None)

    def append(self, path: str | Target, item: Any = None) -> None:
        """Add an item to a list; what it leaves out has its default."""
        target = self.target(path)
        if target.shape.type != "array":
            raise InvalidError(f"{target} is not a list", self.location)
        self[Target((*target.path, len(self[target])), target.shape.item)] = item

    def targets(self) -> Iterator[Target]:
        """Everything that can be set."""
        return leaves(self.shape)

    def target(self, path: str | Target) -> Target:
        try:
            return resolve(self.shape, path) if isinstance(path, str) else path
        except GooseneckError as error:
            raise error.at(self.location) from None

    def _change(self, target: Target, change: "_Change", value: Any) -> None:
        try:
            draft = _write(self.shape, deepcopy(self.data), target.path, change, value)
        except GooseneckError as error:
            raise InvalidError(f"{target}: {error.message}", self.location) from None
        # A template may be incomplete until all of it is set, so only new problems count.
        for message in self._problems(draft):
            if "is a required property" not in message and message not in self._problems(self.data):
                raise InvalidError(message, self.location)
        self.data.clear()
        self.data.update(draft)

    def _problems(self, data: Data) -> list[str]:
        return [problem.message for problem in self.component.problems(Configured(data))]


_Change = Callable[[Shape, Any, Any], Any]
"""From a setting's shape, its old value and the given one, its new value."""


def _read(shape: Shape, data: Any, path: Sequence[Part]) -> Any:
    if not path:
        return in_full(shape, data)
    part, *rest = path
    if isinstance(part, str):
        return _read(shape.properties[part], shape.value_of(part, data), rest)
    if part is EVERY:
        return [_read(shape.item, item, rest) for item in data]
    _require_item(data, part)
    return _read(shape.item, data[part], rest)


def _write(shape: Shape, data: Any, path: Sequence[Part], change: _Change, value: Any) -> Any:
    if not path:
        return change(shape, data, value)
    part, *rest = path
    if isinstance(part, str):
        member = shape.properties[part]
        data[part] = _write(member, shape.value_of(part, data), rest, change, value)
        if data[part] == member.default:
            del data[part]
        return data
    if part is EVERY:
        values = value if isinstance(value, list | tuple) else [value] * len(data)
        placed = list(enumerate(values))
    else:
        placed = [(part, value)]
    for position, one in placed:
        if position == len(data):
            data.append(shape.item.default)
        _require_item(data, position)
        data[position] = _write(shape.item, data[position], rest, change, one)
    return data


def _require_item(items: list[Any], position: int) -> None:
    if not -len(items) <= position < len(items):
        raise GooseneckError(f"there is no item {position}; the list has {len(items)}")
