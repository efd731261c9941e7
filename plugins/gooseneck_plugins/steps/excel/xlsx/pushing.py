"""When rows are pushed down, all that refers to them follows, as when Excel inserts rows."""

import re
from html import escape

from gooseneck_plugins.sdk import GooseneckError
from gooseneck_plugins.steps.excel.book import Book
from gooseneck_plugins.steps.excel.xlsx.formulas import unshare
from gooseneck_plugins.steps.excel.xlsx.markup import Element, name_of
from gooseneck_plugins.steps.excel.xlsx.workbook import Workbook

_CELL = r"\$?(?:[A-Z]{1,2}|[A-W][A-Z]{2}|X[A-E][A-Z]|XF[A-D])\$?\d+"
_TOKEN = re.compile(
    rf"""(?P<sheet>'(?:[^']|'')+'!|(?:\[\d+\])?[\w.]+(?::[\w.]+)?!)?
    (?P<area>{_CELL}(?::{_CELL})?|\$?\d+:\$?\d+)(?![\w.(!\[])
    | "[^"]*" | '(?:[^']|'')+' | \[(?:'.|[^\]])*\] | [\w.\\]+""",
    re.VERBOSE,
)
_FORMULAS = """f formula formula1 formula2 sqref definedName calculatedColumnFormula
    totalsRowFormula"""
_PLACES = "ref", "sqref", "location", "r1", "r2", "textlink"
_ON_THE_SHEET = {"table", "comments", "threadedComment", "drawing", "pivotTable"}
_UNMOVED = {"printerSettings", "image"}
_BOX_ROWS = re.compile(rb"(<(?:\w+:)?(Row|Anchor)>)([\d,\s]+)")


class Push:
    """Of `count` rows before the row `first`, from 0. The cells themselves are the sheet's job."""

    def __init__(self, book: Workbook, sheet: Element, first: int, count: int) -> None:
        self._book, self._package = book, book.package
        self._part, self._name = book.part_of(sheet), sheet.attrib["name"]
        self._first, self._count = first, count

    def move_references(self) -> None:
        package, own = self._package, {self._part}
        for kind, part, _ in package.relations(self._part):
            if kind == "vmlDrawing":
                package.write(part, _BOX_ROWS.sub(self._box_rows, package.read(part)))
            elif kind in _ON_THE_SHEET:
                own.add(part)
            elif kind not in _UNMOVED:
                raise GooseneckError(f"pushing rows down would leave {part} behind")
        # The longest piece of the name that XML and formulas both spell as it is.
        sign = escape(max(re.split("['\"<>]", self._name), key=len)).encode().lower()
        for part in {*own, *self._book.parts_with_formulas()}:
            if part in own or sign in package.read(part).lower():
                self._move_in(package.xml(part), is_own=part in own)

    def _move_in(self, root: Element, *, is_own: bool) -> None:
        shared = (one.text or "" for one in root.iter("{*}f") if one.get("t") == "shared")
        if any(is_own or self._name.lower() in text.replace("''", "'").lower() for text in shared):
            unshare(root)
        formulas = set(_FORMULAS.split())
        for element in root.iter("{*}*"):
            kind = name_of(element)
            if kind in ("c", "v", "selection"):
                continue
            here = is_own or element.get("sheet", "").lower() == self._name.lower()
            if kind in formulas and element.text:
                element.text = self._moved(element.text, here=here)
            elif is_own and kind == "row" and (element.text or "").isdigit():  # A drawing's corner.
                element.text = str(self._row(int(element.text or "")))
            elif is_own and kind == "rowBreaks":
                for one in element.iter("{*}brk"):
                    one.set("id", str(self._row(int(one.get("id", 0)))))
            for name in (*_PLACES, "val") if kind == "cfvo" else _PLACES:
                if text := element.get(name):
                    element.set(name, self._moved(text, here=here))

    def _moved(self, formula: str, *, here: bool) -> str:
        """`here` says whether a reference with no sheet is to the one that is pushed."""

        def moved(token: re.Match[str]) -> str:
            sheet = token["sheet"] or ""
            name = sheet[1:-2].replace("''", "'") if sheet.startswith("'") else sheet[:-1]
            if token["area"] and (name.lower() == self._name.lower() if sheet else here):
                return sheet + re.sub(r"\d+", self._row_number, token["area"])
            return token[0]

        return _TOKEN.sub(moved, formula)

    def _row(self, row: int) -> int:
        return min(row + self._count, Book.max_rows - 1) if row >= self._first else row

    def _row_number(self, number: re.Match[str]) -> str:
        return str(self._row(int(number[0]) - 1) + 1)

    def _box_rows(self, found: re.Match[bytes]) -> bytes:
        """An anchor gives a column and a row for two corners, each followed by an offset."""
        numbers = list(map(int, found[3].split(b",")))
        for at in (0,) if found[2] == b"Row" else (2, 6):
            numbers[at] = self._row(numbers[at])
        return found[1] + ", ".join(map(str, numbers)).encode()
