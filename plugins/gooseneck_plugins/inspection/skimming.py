"""Loading Kettle's files fast and small, by leaving unread what an audit seldom needs."""

from functools import lru_cache
from pathlib import Path
from typing import Any

from lxml import etree

from gooseneck import Definition, Location, Node
from gooseneck.definition import Configured
from gooseneck.registry import Registry
from gooseneck.substitution import has_markers
from gooseneck_plugins.inspection.plans import plan_of
from gooseneck_plugins.inspection.roles import role_of
from gooseneck_plugins.inspection.scan import Scan, is_annotated, scan_of
from gooseneck_plugins.inspection.scripts import mentions_variables
from gooseneck_plugins.loaders.kettle.loader import KettleLoader
from gooseneck_plugins.loaders.kettle.reading import Reader
from gooseneck_plugins.loaders.kettle.skeleton import Skeleton
from gooseneck_plugins.loaders.kettle.tree import Element, Tags
from gooseneck_plugins.settings.shape import Shape, shape_of

_FILE_SETTINGS = "description", "connections", "error_hops"
_OPTIONS = "description", "distribute", "copies", "drawn"
_RUN_BLIND = "keeps", "calls"
_PLAIN_ATTRIBUTES = etree.XPath(
    "connection/attributes/*[not(contains(., '${') or contains(., '%%'))]"
)


class _SkimmedStep(Node):
    """Its settings are complete whenever they are asked for: the file is then loaded again."""

    reload: Any

    def forget(self, *attributes: str) -> None:
        for name in attributes:
            del vars(self)[name]

    def __getattr__(self, name: str) -> Any:
        if name not in ("settings", "lines"):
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

    def load(self, path: Path) -> Definition:
        definition = super().load(path)
        for node in definition.nodes:
            scan_of(self._registry, node)
        if definition.kind == "transformation":
            plan = plan_of(self._registry, definition, auditing=True)
            plan.part.source = None
            for node in definition.nodes:
                runs = node.id not in plan.blind or role_of(self._registry, node) in _RUN_BLIND
                if node.id in plan.wanted and runs and "settings" not in vars(node):
                    self._read_step(node)
        for part in (definition, *definition.nodes):
            part.source = None
        return definition

    def _node(self, skeleton: Skeleton, element: Element, path: Path) -> Node:
        if skeleton.node_kind != "step":
            return super()._node(skeleton, element, path)
        tags = Tags(element)
        outline = _some(skeleton.node_outline, ("name", "type"), tags)
        name, type_id = outline.get("name", ""), outline.get("type", "")
        node = _SkimmedStep(
            kind="step",
            type=type_id,
            name=name,
            options=_some(self._shape("node", "step"), _OPTIONS, tags),
            location=Location(path, element.sourceline, name),
            source=element,
        )
        node.reload = self._reload
        if self._is_of_interest(node, element):
            self._read_step(node)
        else:
            node.forget("settings", "lines")
            node.cache[Scan] = Scan(connection=element.findtext("connection") or "")
        return node

    def _is_of_interest(self, node: Node, element: Element) -> bool:
        component = self._registry.find("step", node.type)
        if (
            component is None
            or component.trait("external-if")
            or is_annotated(shape_of(component), "x-secret")
        ):
            return True
        text = etree.tostring(element, method="text", encoding=str)
        return has_markers(text) or mentions_variables(text) or "properties" in text

    def _read_step(self, node: Node) -> None:
        assert isinstance(node.source, Element)
        super()._read(node, "step", node.type, node.source)
        node.cache.pop(Scan, None)

    def _read(self, configured: Configured, kind: str, name: str, element: Element) -> None:
        if kind != "runner":
            super()._read(configured, kind, name, element)
            return
        for attribute in _PLAIN_ATTRIBUTES(element):
            attribute.getparent().remove(attribute)
        reader = Reader()
        configured.settings = _some(self._shape(kind, name), _FILE_SETTINGS, Tags(element), reader)
        configured.lines = reader.lines


def _some(
    shape: Shape, names: tuple[str, ...], tags: Tags, reader: Reader | None = None
) -> dict[str, Any]:
    reader = reader or Reader()
    members = (shape.properties[name] for name in names if name in shape.properties)
    values = ((member, reader.read_member(member, tags, (member.name,))) for member in members)
    return {member.name: value for member, value in values if value != member.default}
