"""Where a node refers to variables: by its type's schema, or else by its XML."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from lxml import etree

from gooseneck import Definition, Location, Node
from gooseneck.component import dotted
from gooseneck.definition import Configured, Data, SettingPath
from gooseneck.registry import Registry
from gooseneck.secrets import is_secret_name
from gooseneck.substitution import has_markers
from gooseneck_plugins.inspection.scripts import Script, mentions_variables, read_script
from gooseneck_plugins.project.loaders.kettle.remainder import Remainder, parse_fragment
from gooseneck_plugins.project.loaders.kettle.tree import Element
from gooseneck_plugins.settings.shape import Shape, shape_of

_PROSE = {"name", "description"}
_NOTES = "x-path", "x-secret", "script"
"""What makes a setting matter even when it holds no reference."""


class Site(NamedTuple):
    """The text of one setting."""

    setting: str
    text: str
    location: Location
    purpose: str | None = None
    """For a path: "read", "write" or "delete"."""
    secret: bool = False


@dataclass
class Scan:
    expanded: list[Site] = field(default_factory=list)
    """The texts with references that are substituted, and all paths."""
    switched_off: list[tuple[Site, str]] = field(default_factory=list)
    """The texts whose references stay as they are, each with the setting that would change that."""
    secrets: list[Site] = field(default_factory=list)
    """Secret settings that are written out in the file."""
    scripts: list[Script] = field(default_factory=list)
    connection: str = ""
    certain: bool = True
    """False for a node of an unknown type, which may not substitute all that it holds."""

    def add(self, site: Site) -> None:
        if has_markers(site.text) or site.purpose:
            self.expanded.append(site)
        if site.secret and not has_markers(site.text):
            self.secrets.append(site)


def scan_of(registry: Registry, node: Node) -> Scan:
    if Scan not in node.cache:
        scan = node.cache[Scan] = Scan()
        if component := registry.find(node.kind, node.type):
            scan.connection = node.settings.get("connection", "")
            _Scanner(scan, node).object(shape_of(component), node.settings)
        elif isinstance(node.source, Element):
            _scan_xml(scan, node.source, node.location)
        elif isinstance(node.source, Remainder):
            _scan_xml(scan, parse_fragment(node.source.whole), node.location, numbered=False)
        if isinstance(copies := node.options.get("copies"), str):
            scan.add(Site("copies", copies, node.location))
    found: Scan = node.cache[Scan]
    return found


def connections_of(registry: Registry, definition: Definition) -> dict[str, Scan]:
    """The database connections that a file defines, by name."""
    if connections_of not in definition.cache:
        scans = definition.cache[connections_of] = {}
        shape = shape_of(registry.require("runner", definition.kind)).properties["connections"]
        for position, data in enumerate(definition.settings.get("connections", ())):
            name = data.get("name", "")
            named = Configured(
                location=Location(definition.path, None, name), lines=definition.lines
            )
            scans[name] = Scan()
            _Scanner(scans[name], named).object(shape.item, data, ("connections", position))
    connections: dict[str, Scan] = definition.cache[connections_of]
    return connections


def connection_of(registry: Registry, definition: Definition, node: Node) -> Scan | None:
    name = scan_of(registry, node).connection
    return connections_of(registry, definition).get(name) if name else None


class _Scanner(NamedTuple):
    """Passes over the plain texts, and the lists, often long, in which nothing can matter."""

    scan: Scan
    configured: Configured

    def object(
        self,
        shape: Shape,
        data: Data,
        path: SettingPath = (),
        expands: bool = True,
        switch: str = "",
    ) -> None:
        for name, value in data.items():
            member = shape.properties.get(name)
            if member and _may_matter(member, value) and shape.holds(member.note("only-if"), data):
                condition = member.note("expand-if")
                is_on = expands and shape.holds(condition, data)
                self._value(member, value, (*path, name), is_on, condition or switch)

    def _value(
        self, shape: Shape, value: Any, path: SettingPath, expands: bool, switch: str
    ) -> None:
        if isinstance(value, dict):
            self.object(shape, value, path, expands, switch)
        elif isinstance(value, list):
            for position, item in enumerate(value):
                self._value(shape.item, item, (*path, position), expands, switch)
        elif isinstance(value, str) and value:
            self._text(shape, value, path, expands, switch)

    def _text(self, shape: Shape, text: str, path: SettingPath, expands: bool, switch: str) -> None:
        purpose, secret = shape.note("path"), bool(shape.note("secret"))
        is_raw = shape.note("expand") == "never"
        if shape.name == "script" and is_raw:
            self.scan.scripts.append(read_script(text, self.configured.locate(path)))
        if not (purpose or secret or has_markers(text)):
            return
        site = Site(dotted(path), text, self.configured.locate(path), purpose, secret)
        if (expands and not is_raw) or not has_markers(text):
            self.scan.add(site)
        elif switch and not is_raw:
            self.scan.switched_off.append((site, switch))


def _may_matter(shape: Shape, value: Any) -> bool:
    if isinstance(value, str):
        return has_markers(value) or shape.name == "script" or _is_noted(shape)
    if isinstance(value, list):
        return _is_noted(shape) or has_markers(repr(value))
    return isinstance(value, dict)


@lru_cache(maxsize=4096)
def _is_noted(shape: Shape) -> bool:
    """Whether a setting, or one within it, matters even when it holds no reference."""
    return is_annotated(shape, *_NOTES) or (
        shape.type == "array" and is_annotated(shape.item, *_NOTES)
    )


@lru_cache(maxsize=4096)
def is_annotated(shape: Shape, *keywords: str) -> bool:
    schema = json.dumps(shape.schema)
    return any(f'"{keyword}"' in schema for keyword in keywords)


def _scan_xml(scan: Scan, element: Element, at: Location, *, numbered: bool = True) -> None:
    scan.certain, scan.connection = False, element.findtext("connection") or ""
    whole = etree.tostring(element, method="text", encoding=str, with_tail=False)
    has_code = mentions_variables(whole)
    wanted = "*" if has_code or has_markers(whole) else "password"
    for tag, text, line in _texts(element, wanted):
        secret, place = is_secret_name(tag), at._replace(line=line) if numbered else at
        if has_code and mentions_variables(text):
            scan.scripts.append(read_script(text, place))
        elif secret or has_markers(text):
            scan.add(Site(tag, text, place, secret=secret))


def _texts(element: Element, wanted: str) -> Iterator[tuple[str, str, int | None]]:
    for child in element.iterdescendants(wanted):
        text = child.text
        if text and not text.isspace():
            tag = str(child.tag)
            if not (tag in _PROSE and child.getparent() is element):
                yield tag, text, child.sourceline
