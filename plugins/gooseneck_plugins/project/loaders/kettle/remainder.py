"""What is left of a piece of XML without its settings, so that another format can carry it."""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path

from lxml import etree

from gooseneck.definition import Data, SettingPath
from gooseneck_plugins.project.loaders.kettle.reading import Reader, locate
from gooseneck_plugins.project.loaders.kettle.tree import Element, Tags, parse, spellings
from gooseneck_plugins.settings.shape import Shape

Fragments = dict[SettingPath, str]
"""Tags as text, by the path of the settings among which they stood."""

_LINE_WIDTH = 100


@dataclass
class Remainder:
    """The `source` of a node or file that was read from another format."""

    fragments: Fragments = field(default_factory=dict)
    notes: list[Data] = field(default_factory=list)
    whole: str = ""
    """All the tags of a node whose type is not known."""


def split_off(
    element: Element, shapes: Iterable[Shape], also: str = "", *, keep_empty: bool = False
) -> Fragments:
    """The tags that none of the shapes reads, and that are not at the path `also`."""
    element = deepcopy(element)
    survey = _Survey(element, shapes)
    taken = survey.read | {*survey.owners.values(), *(Tags(element).find(also) if also else ())}
    fragments = {}
    for path, owner in sorted(survey.owners.items(), key=lambda pair: -len(pair[0])):
        _prune(owner, taken, keep_empty)
        if len(owner):
            fragments[path] = ("" if path else "\n").join(_text(tag, not path) for tag in owner)
    return fragments


def put_back(element: Element, shapes: Iterable[Shape], fragments: Fragments) -> None:
    """Add the fragments to an element in which the shapes' settings have been written."""
    if fragments:
        for path, owner in _Survey(element, shapes).owners.items():
            if path in fragments:
                _merge(owner, parse_fragment(fragments[path]))


def parse_fragment(text: str) -> Element:
    return parse(f"<fragment>{text}</fragment>".encode(), Path())


def stated_in(shape: Shape, element: Element) -> Data:
    """The settings that have a tag here. The others get no value for being absent."""
    tags, data = Tags(element), {}
    for name, member in shape.properties.items():
        found = [] if member.codec else locate(member, tags)
        if found and member.type == "object":
            value = stated_in(member, found[0])
        else:
            value = Reader().read_member(member, tags) if found else member.default
        if value != member.default:
            data[name] = value
    return data


class _Survey:
    """Finds the tags that hold a value, and the tag of each group of settings."""

    def __init__(self, element: Element, shapes: Iterable[Shape]) -> None:
        self.read: set[Element] = set()
        self.owners: dict[SettingPath, Element] = {(): element}
        self._owned = {element}
        for shape in shapes:
            self._object(shape, element, ())

    def _own(self, element: Element, path: SettingPath) -> None:
        if element not in self._owned:
            self._owned.add(element)
            self.owners[path] = element

    def _object(self, shape: Shape, element: Element, path: SettingPath) -> None:
        tags = Tags(element)
        for name, member in shape.properties.items():
            if codec := member.codec:
                sample = etree.Element("sample")
                codec.write(sample, codec.read(element))
                self.read.update(_counterparts(sample, element))
            else:
                self._member(member, tags, (*path, name))

    def _member(self, shape: Shape, tags: Tags, path: SettingPath) -> None:
        """Every spelling is taken, or one that was hidden by a newer would come to life."""
        in_use = locate(shape, tags)
        if count := shape.note("count"):
            self.read.update(tags.find(count))
        for age, spelling in enumerate(spellings(shape.note("xml", shape.name))):
            found = tags.find(spelling)
            if shape.type == "object" or shape.note("zipped"):
                for element in found[:1]:
                    # An old spelling may be a tag that holds much else, which must stay in place.
                    if shape.type == "object" and age == 0:
                        self._own(element, path)
                    self._object(shape if shape.type == "object" else shape.item, element, path)
            elif shape.type == "array" and shape.item.type == "object" and found == in_use:
                for position, element in enumerate(found):
                    self._own(element, (*path, position))
                    self._object(shape.item, element, (*path, position))
            else:
                self.read.update(found)


def _counterparts(sample: Element, element: Element) -> Iterator[Element]:
    written, present = Tags(sample), Tags(element)
    for child in sample.iterchildren("*"):
        found = present.find(str(child.tag))
        if len(child) and len(found) == len(written.find(str(child.tag))) == 1:
            yield from _counterparts(child, found[0])
        else:
            yield from found


def _prune(element: Element, taken: set[Element], keep_empty: bool) -> None:
    """Kettle reads an empty tag as a missing one, unless it counts them."""
    tags = Tags(element)
    for child in list(element):
        if child in taken:
            element.remove(child)
        elif isinstance(child.tag, str):
            had_children, text = len(child) > 0, child.text or ""
            is_indentation = text.isspace() and (had_children or (len(text) > 1 and not keep_empty))
            if is_indentation:
                child.text = None
            _prune(child, taken, keep_empty)
            is_empty = not (len(child) or child.text or child.attrib)
            if is_empty and (had_children or not keep_empty) and len(tags.find(child.tag)) == 1:
                element.remove(child)
        child.tail = None


def _text(element: Element, may_wrap: bool) -> str:
    text = etree.tostring(element, encoding="unicode")
    if may_wrap and len(text) > _LINE_WIDTH and len(element):
        etree.indent(element)
        return etree.tostring(element, encoding="unicode")
    return text


def _merge(target: Element, rest: Element) -> None:
    written = {str(child.tag).lower(): child for child in target.iterchildren("*", reversed=True)}
    merged = set()
    for child in list(rest):
        name = str(child.tag).lower()
        if name in written and name not in merged and not (child.text or "").strip():
            merged.add(name)
            written[name].attrib.update(child.attrib)
            _merge(written[name], child)
        else:
            target.append(child)
