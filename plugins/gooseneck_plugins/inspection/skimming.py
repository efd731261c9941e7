"""Loading Kettle's files fast and small, by leaving unread what an audit seldom needs."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

from lxml import etree

from gooseneck import Definition, Location, Node
from gooseneck.definition import Configured, Data, SettingPath
from gooseneck.registry import Registry
from gooseneck.substitution import has_markers
from gooseneck_plugins.inspection.plans import plan_of
from gooseneck_plugins.inspection.roles import role_of
from gooseneck_plugins.inspection.scan import Scan, is_annotated, scan_of
from gooseneck_plugins.inspection.scripts import mentions_variables
from gooseneck_plugins.project.loaders.kettle.loader import KettleLoader
from gooseneck_plugins.project.loaders.kettle.reading import Reader, read_scalar
from gooseneck_plugins.project.loaders.kettle.skeleton import Skeleton
from gooseneck_plugins.project.loaders.kettle.tree import Element, Tags
from gooseneck_plugins.settings.shape import Shape, shape_of

_FILE_SETTINGS = "description", "error_hops"
_STEP_TAGS = "name", "type", "description", "distribute", "copies", "connection"

_PLAIN = "[not(contains(., '${') or contains(., '%%'))]"
_PLAIN_IN_CONNECTION = etree.XPath(
    f"*[not(self::name or self::password)]{_PLAIN} | attributes/*{_PLAIN}"
)
_PLAIN_FIELDS = etree.XPath(f"fields/*[*]{_PLAIN} | lookup/*[*]{_PLAIN}")
_DRAWN = etree.XPath("string(GUI/draw)")

_Connection = tuple[Data, dict[SettingPath, int]]
"""Its settings, and their lines counted from its first."""


class _SkimmedStep(Node):
    """Its settings are complete whenever they are asked for: the file is then loaded again."""

    reload: Callable[[Path], Definition]

    def __getattr__(self, name: str) -> Any:
        if name not in ("settings", "lines") or not self.location.file:
            raise AttributeError(name)
        whole = self.reload(self.location.file)
        twin = next(node for node in whole.nodes if node.location == self.location)
        self.settings, self.lines = twin.settings, twin.lines
        return getattr(twin, name)


class SkimmingLoader(KettleLoader):
    """Keeps no XML, and of a file's settings and its steps' options only what bears on scope."""

    def __init__(self, registry: Registry) -> None:
        super().__init__(registry)
        self._reload = lru_cache(1)(KettleLoader(registry).load)
        self._connections: dict[bytes, _Connection] = registry.require(
            "loader", "ktr"
        ).cache.setdefault(_Connection, {})
        self._unread: dict[Node, bool] = {}
        """The steps of this file that are not read yet, and whether each holds a reference."""

    def load(self, path: Path) -> Definition:
        self._unread = {}
        definition = super().load(path)
        if definition.kind == "transformation":
            plan = plan_of(self._registry, definition, auditing=True)
            plan.part.source = None
            for node, has_references in self._unread.items():
                self._finish(node, has_references, is_run=node.id in plan.runnable)
        for node in definition.nodes:
            scan_of(self._registry, node)
            node.source = None
        definition.source = None
        return definition

    def _node(self, skeleton: Skeleton, element: Element, path: Path) -> Node:
        tags = {tag.tag: tag.text for tag in element.iterchildren(*_STEP_TAGS, reversed=True)}
        name, type_id = tags.pop("name", None), tags.pop("type", None)
        component = self._registry.find(skeleton.node_kind, type_id or "")
        if skeleton.node_kind != "step" or not (name and component):
            return super()._node(skeleton, element, path)
        connection, tags["drawn"] = tags.pop("connection", None), _DRAWN(element)
        shapes = self._shape("node", "step").properties
        node = _SkimmedStep(
            kind="step",
            type=component.name,
            name=name,
            options={str(k): read_scalar(shapes[str(k)], text) for k, text in tags.items() if text},
            location=Location(path, element.sourceline, name),
            source=element,
        )
        node.reload = self._reload
        text = etree.tostring(element, method="text", encoding=str)
        if role_of(self._registry, node) in ("keeps", "calls") or mentions_variables(text):
            self._read_step(node, element)
        else:
            has_secret = is_annotated(shape_of(component), "x-secret")
            self._unread[node] = has_markers(text) or has_secret or "properties" in text
            node.cache[Scan] = Scan(connection=connection or "")
        return node

    def _finish(self, node: Node, has_references: bool, *, is_run: bool) -> None:
        element = node.source
        assert isinstance(element, Element)
        if is_run or has_references:
            _remove([] if is_run else _PLAIN_FIELDS(element))
            self._read_step(node, element)
        if not is_run:
            del node.settings, node.lines

    def _read_step(self, node: Node, element: Element) -> None:
        """Its role and scan were those of a step with no settings."""
        self._read(node, "step", node.type, element)
        node.cache.clear()
        role_of(self._registry, node)
        scan_of(self._registry, node)

    def _read(self, configured: Configured, kind: str, name: str, element: Element) -> None:
        if kind != "runner":
            super()._read(configured, kind, name, element)
            return
        reader, tags, shapes = Reader(), Tags(element), self._shape(kind, name).properties
        for position, connection in enumerate(tags.find("connection")):
            data, offsets = self._connection(shapes["connections"].item, connection)
            configured.settings.setdefault("connections", []).append(data)
            for path, offset in offsets.items():
                reader.lines["connections", position, *path] = (connection.sourceline or 0) + offset
        for key in _FILE_SETTINGS:
            if key in shapes and (value := reader.read_member(shapes[key], tags, (key,))):
                configured.settings[key] = value
        configured.lines = reader.lines

    def _connection(self, shape: Shape, element: Element) -> _Connection:
        """A project repeats the same few in every file."""
        text = etree.tostring(element, with_tail=False)
        if text not in self._connections:
            reader, first = Reader(), element.sourceline or 0
            _remove(_PLAIN_IN_CONNECTION(element))
            data = reader.read_value(shape, element)
            self._connections[text] = data, {at: line - first for at, line in reader.lines.items()}
        return self._connections[text]


def _remove(elements: list[Any]) -> None:
    for element in elements:
        element.getparent().remove(element)
