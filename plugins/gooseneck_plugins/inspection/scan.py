"""Where a node refers to variables: by its type's schema, or else by its XML."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from lxml import etree

from gooseneck import Definition, Location, Node
from gooseneck.component import dotted
from gooseneck.definition import Configured, Data, SettingPath
from gooseneck.registry import Registry
from gooseneck.secrets import is_secret_name
from gooseneck.substitution import has_markers
from gooseneck_plugins.inspection.scripts import Script, mentions_variables, read_script
from gooseneck_plugins.loaders.kettle.remainder import Remainder, parse_fragment
from gooseneck_plugins.loaders.kettle.tree import Element
from gooseneck_plugins.settings.shape import Found, Shape, shape_of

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
            shape = shape_of(component)
            if is_annotated(shape, *_NOTES) or has_markers(repr(node.settings)):
                _scan_settings(scan, _walk(shape, node.settings), node)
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
            _scan_settings(scans[name], _walk(shape.item, data, ("connections", position)), named)
    connections: dict[str, Scan] = definition.cache[connections_of]
    return connections


def connection_of(registry: Registry, definition: Definition, node: Node) -> Scan | None:
    name = scan_of(registry, node).connection
    return connections_of(registry, definition).get(name) if name else None


def _scan_settings(scan: Scan, settings: Iterator[Found], configured: Configured) -> None:
    switches: dict[SettingPath, str] = {}
    for found in settings:
        switch = found.shape.note("expand-if") or switches.get(found.path[:-1])
        if switch:
            switches[found.path] = switch
        if isinstance(found.value, str) and found.value:
            _scan_setting(scan, found, configured, switch)


def _scan_setting(scan: Scan, found: Found, configured: Configured, switch: str | None) -> None:
    shape, text = found.shape, found.value
    purpose, secret = shape.note("path"), bool(shape.note("secret"))
    if shape.name == "script" and shape.note("expand") == "never":
        scan.scripts.append(read_script(text, configured.locate(found.path)))
    if not (purpose or secret or has_markers(text)):
        return
    site = Site(dotted(found.path), text, configured.locate(found.path), purpose, secret)
    if found.expands or not has_markers(text):
        scan.add(site)
    elif switch and shape.note("expand") != "never":
        scan.switched_off.append((site, switch))


def _walk(shape: Shape, data: Data, path: SettingPath = ()) -> Iterator[Found]:
    """Passes over the lists, often long, in which nothing can matter."""
    kept = {
        name: value
        for name, value in data.items()
        if not isinstance(value, list)
        or has_markers(repr(value))
        or is_annotated(shape.properties.get(name, shape), *_NOTES)
    }
    return shape.walk(kept, path)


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
