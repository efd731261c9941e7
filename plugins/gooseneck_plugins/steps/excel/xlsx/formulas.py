"""The formulas that a workbook has, when cells are written."""

from gooseneck_plugins.steps.excel.xlsx.markup import Element, area_of, remove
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
