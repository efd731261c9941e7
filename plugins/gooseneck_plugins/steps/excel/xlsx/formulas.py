"""The formulas that a workbook has, when cells are written or moved."""

import re
from html import escape

from gooseneck_plugins.steps.excel.xlsx.markup import Element, area_of, name_of, remove
from gooseneck_plugins.steps.excel.xlsx.workbook import Workbook

_CELL_FORMULAS = "{*}sheetData/{*}row/{*}c/{*}f"


def arrays_in(sheet: Element) -> list[tuple[range, range]]:
    """The areas of several cells that one formula fills."""
    formulas = sheet.iterfind(_CELL_FORMULAS)
    areas = (one.get("ref", "") for one in formulas if one.get("t") in ("array", "dataTable"))
    return [area_of(area) for area in areas if ":" in area]


def unshare(sheet: Element) -> None:
    """Spell out each formula that is stored only as "like that of another cell"."""
    from openpyxl.formula.translate import Translator  # type: ignore[import-untyped]

    cells = sheet.iterfind("{*}sheetData/{*}row/{*}c")
    shared = [(cell.get("r"), one) for cell in cells for one in cell if one.get("t") == "shared"]
    models = {one.get("si"): Translator(f"={one.text}", at) for at, one in shared if one.text}
    for address, formula in shared:
        formula.text = formula.text or models[formula.get("si")].translate_formula(address)[1:]
        for name in ("t", "si", "ref"):
            formula.attrib.pop(name, "")


def drop_results(book: Workbook, written: Element) -> None:
    """On the sheet that is written, and on those whose formulas could reach it."""
    signs = ["!", "[", "indirect", *(name.attrib["name"].lower() for name in book.names)]
    for sheet in book.sheets:
        formulas = book.package.xml(book.part_of(sheet)).findall(_CELL_FORMULAS)
        texts = ((formula.text or "").lower() for formula in formulas)
        if sheet is written or any(sign in text for text in texts for sign in signs):
            for formula in formulas:
                if (cell := formula.getparent()) is not None:
                    cell.attrib.pop("t", "")
                    remove(*cell.findall("{*}v"))


def is_tied_to_rows(book: Workbook, sheet: Element, first: int) -> bool:
    """Whether anything might have to follow the rows from `first` on, if they moved."""
    package, part = book.package, book.part_of(sheet)
    for element in package.xml(part).iter("{*}*"):
        kind = name_of(element)
        if kind in ("f", "brk"):
            return True
        if kind not in ("dimension", "selection"):
            areas = element.get("ref") or element.get("sqref") or ""
            if any(int(row) > first for row in re.findall(r"\d+", areas)):
                return True
    if any(one.kind not in ("printerSettings", "image") for one in package.relations(part)):
        return True
    name = re.escape(escape(sheet.attrib["name"], quote=False)).replace("'", "''")
    return book.mentions(rf"""(?<!\w){name}('|&apos;)?[!:]| sheet="{name}\"""")
