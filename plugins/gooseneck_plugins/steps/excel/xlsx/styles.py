"""A workbook's cell styles. Cells know them by their place, so new ones go at the end."""

from copy import deepcopy

from gooseneck_plugins.steps.excel.xlsx.markup import Element, add, child
from gooseneck_plugins.steps.excel.xlsx.package import SPREADSHEET
from gooseneck_plugins.steps.excel.xlsx.workbook import Workbook

_ORDER = "numFmts fonts fills borders cellStyleXfs cellXfs"
_FONT_ORDER = "b i strike condense extend outline shadow u vertAlign sz color"
_FIRST_OWN_FORMAT = 164
_PLAIN = """<fonts><font/></fonts><fills><fill><patternFill patternType="none"/></fill>
    <fill><patternFill patternType="gray125"/></fill></fills><borders><border/></borders>
    <cellXfs><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellXfs>"""


class Styles:
    def __init__(self, book: Workbook) -> None:
        package = book.package
        if not package.relations(package.main, "styles"):
            content = book.empty("styleSheet", _PLAIN)
            part = package.create("xl/styles.xml", content, SPREADSHEET.format("styles"))
            package.relate(package.main, "styles", part)
        self._root = package.xml(package.relations(package.main, "styles")[0].part)
        self._made: dict[tuple[str, str | None], str] = {}

    def formatted(self, style: str, number_format: str) -> str:
        if (style, number_format) not in self._made:
            new = self._copy("cellXfs", style)
            new.attrib.update({"numFmtId": self._format(number_format), "applyNumberFormat": "1"})
            self._made[style, number_format] = self._place("cellXfs", new)
        return self._made[style, number_format]

    def as_link(self, style: str) -> str:
        if (style, None) not in self._made:
            new = self._copy("cellXfs", style)
            font = self._copy("fonts", new.get("fontId", "0"))
            child(font, "u", _FONT_ORDER).attrib.clear()
            (colour := child(font, "color", _FONT_ORDER)).attrib.clear()
            colour.set("rgb", "FF0000FF")
            new.attrib.update({"fontId": self._place("fonts", font), "applyFont": "1"})
            self._made[style, None] = self._place("cellXfs", new)
        return self._made[style, None]

    def _format(self, code: str) -> str:
        formats = child(self._root, "numFmts", _ORDER)
        for known in formats:
            if known.get("formatCode") == code:
                return known.attrib["numFmtId"]
        # Conditional formats define some too.
        used = [int(one.attrib["numFmtId"]) for one in self._root.iter("{*}numFmt")]
        number = str(max([_FIRST_OWN_FORMAT - 1, *used]) + 1)
        add(formats, "numFmt", numFmtId=number, formatCode=code)
        formats.set("count", str(len(formats)))
        return number

    def _copy(self, kind: str, place: str) -> Element:
        return deepcopy(child(self._root, kind, _ORDER).findall("*")[int(place)])

    def _place(self, kind: str, new: Element) -> str:
        """That of an equal entry if there is one, or a daily job would add one a day."""
        entries = child(self._root, kind, _ORDER)
        known = list(map(_content, entries.iterfind("*")))
        if _content(new) in known:
            return str(known.index(_content(new)))
        entries.append(new)
        entries.set("count", str(len(known) + 1))
        return str(len(known))


def _content(entry: Element) -> object:
    return [(element.tag, dict(element.attrib)) for element in entry.iter()]
