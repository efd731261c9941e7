"""Patching XML to hold new settings. Tags that already say the right thing are not touched."""

from collections.abc import Callable
from typing import Any

from gooseneck import GooseneckError
from gooseneck.definition import Data
from gooseneck_plugins.project.loaders.kettle.reading import Reader, locate
from gooseneck_plugins.project.loaders.kettle.tree import Element, Tags, add, remove, spellings
from gooseneck_plugins.settings.shape import Shape


def write_object(shape: Shape, element: Element, data: Data, *, fresh: bool = False) -> None:
    """A fresh element gets every tag, since Kettle expects many of them to be there."""
    for name, member in shape.properties.items():
        _write_member(member, element, shape.value_of(name, data), fresh)


def _write_member(shape: Shape, element: Element, value: Any, fresh: bool) -> None:
    tags = Tags(element)
    if not fresh and Reader().read_member(shape, tags) == value:
        return
    found = locate(shape, tags)
    path = spellings(shape.note("xml", shape.name))[0]
    if codec := shape.codec:
        codec.write(element, value)
    elif shape.type != "array":
        _write_value(shape, found[0] if found else add(element, path), value, fresh or not found)
    elif shape.note("zipped"):
        _write_zipped(shape.item, found[0] if found else add(element, path), value)
    else:
        if "/" in path and not tags.find(folder := path.rpartition("/")[0]):
            add(element, folder)
        if found and found != tags.find(path):
            for old_spelling in found:
                remove(old_spelling)
            found = []
        if "{}" not in path:
            found = _drop_removed(shape.item, found, value)
        _write_items(shape.item, found, value, lambda at: add(element, path.format(at)))
        if count := shape.note("count"):
            (tags.find(count) or [add(element, count)])[0].text = str(len(value))


def _write_zipped(shape: Shape, element: Element, items: list[Data]) -> None:
    for name, member in shape.properties.items():
        tag = spellings(member.note("xml", name))[0]
        column = [shape.value_of(name, item) for item in items]
        found = locate(member, Tags(element))
        _write_items(member, found, column, lambda _, tag=tag: add(element, tag))  # type: ignore[misc]


def _drop_removed(shape: Shape, found: list[Element], items: list[Any]) -> list[Element]:
    """Remove the elements of deleted items, so that the others keep their unknown tags."""
    kept: list[Element] = []
    surplus = len(found) - len(items)
    for element in found:
        if surplus > 0 and Reader().read_value(shape, element) not in items[len(kept) :][:1]:
            remove(element)
            surplus -= 1
        else:
            kept.append(element)
    return kept


def _write_items(
    shape: Shape, found: list[Element], items: list[Any], create: Callable[[int], Element]
) -> None:
    for position, item in enumerate(items):
        if position >= len(found):
            _write_value(shape, create(position), item, fresh=True)
        elif Reader().read_value(shape, found[position]) != item:
            _write_value(shape, found[position], item, fresh=False)
    for element in found[len(items) :]:
        remove(element)


def _write_value(shape: Shape, element: Element, value: Any, fresh: bool) -> None:
    if shape.type == "object":
        write_object(shape, element, value, fresh=fresh)
    elif shape.type == "array":
        _write_member(shape, element, value, fresh)
    else:
        codes = shape.note("codes", {"Y": True, "N": False} if shape.type == "boolean" else {})
        plain = str(value).removesuffix(".0") if isinstance(value, float) else str(value)
        text = next((code for code, meant in codes.items() if meant == value), plain)
        try:
            element.text = text or None
        except ValueError:
            raise GooseneckError(f"{shape.name}: XML cannot hold control characters") from None
