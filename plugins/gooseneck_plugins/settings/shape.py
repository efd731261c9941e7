"""Reading a JSON Schema and its annotations, without importing the code behind it."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from gooseneck.component import Component, Schema
from gooseneck.definition import SettingPath

_EMPTY: dict[str, Any] = {"string": "", "boolean": False, "integer": 0, "number": 0.0}


class Shape:
    """One setting's schema, or that of a whole type."""

    def __init__(self, schema: Schema, name: str = "", root: Schema | None = None) -> None:
        self._root = root or schema
        if "$ref" in schema:
            schema = {**self._root["$defs"][schema["$ref"].rpartition("/")[2]], **schema}
        self.schema = schema
        self.name = name
        self.choices: list[Any] = schema.get("enum", [])
        declared = schema.get("type", "string")
        self.type: str = declared if isinstance(declared, str) else declared[0]
        self.is_scalar = self.type in _EMPTY
        self._notes = {key[2:]: note for key, note in schema.items() if key.startswith("x-")}
        self.is_table = bool(schema.get("additionalProperties")) and "properties" not in schema

    def note(self, name: str, default: Any = None) -> Any:
        """An annotation: the argument of that name to `setting`, with hyphens."""
        return self._notes.get(name, default)

    @cached_property
    def properties(self) -> dict[str, "Shape"]:
        described = self.schema.get("properties", {})
        return {name: Shape(schema, name, self._root) for name, schema in described.items()}

    @cached_property
    def item(self) -> "Shape":
        """The values of a list or a table. They share its path and secret annotations."""
        items = self.schema.get("items", self.schema.get("additionalProperties"))
        items = items if isinstance(items, Mapping) else {"x-expand": "never"}
        shared = {key: self.schema[key] for key in ("x-path", "x-secret") if key in self.schema}
        return Shape({**shared, **items}, self.name, self._root)

    @cached_property
    def words(self) -> dict[str, Any]:
        """The value that each code or alias stands for, in lower case."""
        spelt = self.note("codes", {}) | self.note("aliases", {})
        return {spelling.lower(): value for spelling, value in reversed(spelt.items())}

    @property
    def default(self) -> Any:
        if self.is_scalar:
            return self.schema.get("default", _EMPTY[self.type])
        return [] if self.type == "array" else {}

    def value_of(self, name: str, data: Mapping[str, Any]) -> Any:
        """One of this object's settings, with the default filled in."""
        return data[name] if name in data else self.properties[name].default

    def holds(self, condition: str | None, data: Mapping[str, Any]) -> bool:
        """Whether a condition of `only_if` or `expand_if` holds among this object's settings."""
        if condition is None:
            return True
        name, _, choices = condition.removeprefix("!").partition("=")
        value = self.value_of(name, data)
        return (value in choices.split("|") if choices else bool(value)) != (condition[0] == "!")

    def walk(self, data: Any, path: SettingPath = (), expands: bool = True) -> Iterator["Found"]:
        """Every setting that is in use and stated in `data`, parents before their contents."""
        yield Found(path, self, data, expands and self.note("expand") != "never")
        if isinstance(data, list):
            for position, item in enumerate(data):
                yield from self.item.walk(item, (*path, position), expands)
        elif isinstance(data, Mapping):
            for name, value in data.items():
                shape = self.properties.get(name)
                if shape and self.holds(shape.note("only-if"), data):
                    switched_on = self.holds(shape.note("expand-if"), data)
                    yield from shape.walk(value, (*path, name), expands and switched_on)


class Found(NamedTuple):
    path: SettingPath
    shape: Shape
    value: Any
    expands: bool
    """Whether variables in the value are substituted, at once or late."""


def shape_of(component: Component) -> Shape:
    if Shape not in component.cache:
        component.cache[Shape] = Shape(component.schema)
    shape: Shape = component.cache[Shape]
    return shape
