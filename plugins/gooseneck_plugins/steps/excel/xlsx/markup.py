"""Elements, addresses and text as a workbook's XML has them."""

import re
from itertools import takewhile

from lxml import etree
from xlsxwriter.utility import xl_cell_to_rowcol  # type: ignore[import-untyped]

Element = etree._Element

_NEEDS_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)|[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def parsed(content: bytes) -> Element:
    return etree.fromstring(content, etree.XMLParser(resolve_entities=False))


def name_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def add(parent: Element, name: str, /, **attributes: str) -> Element:
    """A new last child, in its parent's namespace."""
    space, brace, _ = str(parent.tag).rpartition("}")
    return etree.SubElement(parent, space + brace + name, attributes)


def child(parent: Element, name: str, order: str = "") -> Element:
    """The child of that name. Excel rejects one that is out of the `order` of names."""
    found = parent.find(f"{{*}}{name}")
    if found is None:
        earlier = list(takewhile(name.__ne__, order.split()))
        places = (at for at, one in enumerate(parent, 1) if name_of(one) in earlier)
        parent.insert(max(places, default=0), found := add(parent, name))
    return found


def remove(*elements: Element) -> None:
    for element in elements:
        if (parent := element.getparent()) is not None:
            parent.remove(element)


def add_text(parent: Element, text: str) -> None:
    element = add(parent, "t")
    element.text = escaped(text)
    if text != text.strip() or "\n" in text:
        element.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")


def escaped(text: str) -> str:
    return _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def area_of(reference: str) -> tuple[range, range]:
    """The rows and the columns of `A1` or `A1:B2`, from 0."""
    corners = [xl_cell_to_rowcol(corner) for corner in reference.split(":")]
    (top, left), (bottom, right) = corners[0], corners[-1]
    return range(top, bottom + 1), range(left, right + 1)
