"""From a TOML document to a definition."""

from itertools import pairwise
from pathlib import Path
from typing import Any

from gooseneck import Component, Definition, Hop, Location, Node, Parameter
from gooseneck.component import dotted
from gooseneck.definition import Configured, Data, SettingPath
from gooseneck.errors import LoadError
from gooseneck.registry import Registry
from gooseneck_plugins.project.graph import is_start, start_entry
from gooseneck_plugins.project.loaders.kettle.reading import Reader
from gooseneck_plugins.project.loaders.kettle.remainder import (
    Remainder,
    parse_fragment,
    split_off,
    stated_in,
)
from gooseneck_plugins.project.loaders.kettle.skeleton import CANVAS, SKELETONS, shape_for
from gooseneck_plugins.project.loaders.kettle.tree import Element
from gooseneck_plugins.project.loaders.toml.format import (
    LEFT_OVER,
    NODE_LISTS,
    OUTCOMES,
    START,
    VERSION,
    loose_schema,
)
from gooseneck_plugins.settings.documents import lines_under, read_toml
from gooseneck_plugins.settings.shape import Shape, shape_of

_NODES_IN_A_ROW = 6
_FORMS: dict[str, tuple[Any, str]] = {"object": (dict, "a table"), "array": (list, "a list")}
_ONE_VALUE = str | int | float, "one value"


class TomlReader:
    """Reads one file."""

    def __init__(self, registry: Registry, path: Path) -> None:
        self.registry = registry
        self.path = path
        self.document = read_toml(path)
        self.data = self.document.settings
        self.kind = self._kind()
        self.node_kind = SKELETONS[self.kind].node_kind

    def definition(self) -> Definition:
        self._check()
        data, key = self.data, NODE_LISTS[self.kind]
        remainder = Remainder()
        definition = Definition(
            kind=self.kind,
            name=data[self.kind],
            path=self.path,
            location=Location(self.path),
            lines=lines_under(self.document, ("settings",)),
            source=remainder,
            parameters=[self._parameter(name) for name in data.get("parameters", ())],
            nodes=[self._node((key, at), table) for at, table in enumerate(data.get(key, ()))],
        )
        whole = shape_for(self.registry, "file", self.kind)
        definition.settings = self._take(whole, data.get("settings", {}), definition, ())
        notes = Configured(
            location=definition.location, lines=self.document.lines, source=remainder
        )
        remainder.notes = self._take(CANVAS, {"notes": data.get("notes", [])}, notes, ())["notes"]
        self._connect(definition)
        for position, node in enumerate(definition.nodes):
            row, column = divmod(position, _NODES_IN_A_ROW)
            if "x" not in node.options:
                node.options |= {"x": 80 + 160 * column, "y": 80 + 120 * row}
        return definition

    def _kind(self) -> str:
        version = self.data.get("version")
        if isinstance(version, int) and version > VERSION:
            raise LoadError("this file is for a newer Gooseneck", self._at("version"))
        kind = next((kind for kind in NODE_LISTS if kind in self.data), None)
        if kind is None or version is None:
            start = f'`version = {VERSION}`, then `job = "name"` or `transformation = "name"`'
            raise LoadError(f"a job or transformation in TOML starts with {start}", self._at())
        return kind

    def _check(self) -> None:
        options = self.registry.require("node", self.node_kind)
        if TomlReader not in options.cache:
            schema = loose_schema(self.kind, shape_of(options))
            options.cache[TomlReader] = Component("format", self.kind, schema=schema)
        key = NODE_LISTS[self.kind]
        for problem in options.cache[TomlReader].problems(self.document):
            misplaced = problem.message.startswith(key) and "]: unknown setting" in problem.message
            hint = f" (the type's own go under [{key}.settings])" if misplaced else ""
            raise LoadError(problem.message + hint, problem.location)

    def _at(self, *path: str | int) -> Location:
        return self.document.locate(path)

    def _parameter(self, name: str) -> Parameter:
        given = self.data["parameters"][name]
        details = {"default": given} if isinstance(given, str) else given
        return Parameter(name, **details, location=self._at("parameters", name))

    def _node(self, path: SettingPath, table: Data) -> Node:
        common = shape_for(self.registry, "node", self.node_kind).properties
        options = {name: value for name, value in table.items() if name in common}
        remainder = Remainder()
        node = Node(
            kind=self.node_kind,
            type=table["type"],
            name=table["name"],
            drawing=table.get("drawing", 0),
            options=options | dict(zip("xy", table.get("position", ()), strict=False)),
            location=self._at(*path)._replace(node=table["name"]),
            lines=lines_under(self.document, (*path, "settings")),
            source=remainder,
        )
        for name, value in node.options.items():
            _require_form(common[name], value, node, (name,))
        component = self.registry.find(node.kind, node.type)
        if "xml" in table:
            element = _parsed(table["xml"], self._at(*path, "xml"))
            if component is None:
                remainder.whole = table["xml"]
            else:
                node.settings = Reader().read_object(shape_of(component), element)
                remainder.fragments = split_off(element, [shape_of(component)])
        given = table.get("settings", {})
        node.settings |= self._take(shape_of(component), given, node, ()) if component else given
        return node

    def _take(self, shape: Shape, value: Any, owner: Configured, path: SettingPath) -> Any:
        """Settings without their left-over XML, except for the tags that are understood by now."""
        _require_form(shape, value, owner, path)
        if isinstance(value, list) and shape.type == "array":
            return [self._take(shape.item, one, owner, (*path, at)) for at, one in enumerate(value)]
        if not isinstance(value, dict) or shape.is_table:
            return value
        data = {}
        if LEFT_OVER in value:
            assert isinstance(owner.source, Remainder)
            element = _parsed(value[LEFT_OVER], owner.locate((*path, LEFT_OVER)))
            data = stated_in(shape, element)
            for below, text in split_off(element, [shape]).items():
                is_of_replaced_item = any(type(key) is int for key in below) and below[0] in value
                if not is_of_replaced_item:
                    owner.source.fragments[*path, *below] = text
        for name, member in value.items():
            if name in shape.properties:
                data[name] = self._take(shape.properties[name], member, owner, (*path, name))
            elif name != LEFT_OVER:
                data[name] = member
        return data

    def _connect(self, definition: Definition) -> None:
        nodes, listed = definition.nodes, self.data.get("hops")
        needs_start = listed is None or any(hop["from"] == START for hop in listed)
        has_start = any(is_start(node) or node.name == START for node in nodes)
        if self.kind == "job" and needs_start and not has_start:
            at = self._at("job")._replace(node=START)
            nodes.insert(0, start_entry(START, at))
        if listed is None:
            listed = [{"from": one.id, "to": other.id} for one, other in pairwise(nodes)]
        types = {node.id: self.registry.find(node.kind, node.type) for node in nodes}
        undecided = {name for name, one in types.items() if one and not one.trait("decides", True)}
        for position, hop in enumerate(listed):
            decides = self.kind == "job" and hop["from"] not in undecided
            when = OUTCOMES[hop.get("when", "success" if decides else "always")]
            at = self._at("hops", position)
            definition.hops.append(Hop(hop["from"], hop["to"], hop.get("enabled", True), when, at))


def _require_form(shape: Shape, value: object, owner: Configured, path: SettingPath) -> None:
    """A wrong value is judged when its node can run. One that XML could not hold, at once."""
    form, wording = _FORMS.get(shape.type, _ONE_VALUE)
    if shape.type == "string" and not shape.choices and not isinstance(value, list | dict):
        form, wording = str, "text in quotes"
    if ("type" in shape.schema or shape.choices) and not isinstance(value, form):
        raise LoadError(f"{dotted(path)} must be {wording}", owner.locate(path))


def _parsed(fragment: object, at: Location) -> Element:
    try:
        return parse_fragment(str(fragment))
    except LoadError as error:
        raise LoadError(error.message, at) from None
