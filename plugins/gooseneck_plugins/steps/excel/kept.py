"""What openpyxl would drop from a workbook: formulas' results are put back, the rest is refused."""

import re
from collections.abc import Mapping, Sequence
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from lxml import etree

Results = dict[str, tuple[str, str]]
"""The type and the text of each formula's stored result, by its cell."""

_KEPT_PARTS = re.compile(
    r"""(.*/)?(_rels/.*)? | \[Content_Types\]\.xml | docProps/.*
    | xl/(workbook|styles|sharedStrings|calcChain|comments\d*|persons/person)\.xml
    | xl/(worksheets|theme|tables|comments|externalLinks|printerSettings|pivotTables|pivotCache)/.*
    | xl/drawings/.*\.vml""",
    re.VERBOSE,
)
_PART_NAMES = {"xl/drawings": "charts or pictures", "xl/vbaProject": "macros"}
_EXTENSION = re.compile(
    rb"<(?:\w+:)?(sparklineGroups|protectedRanges|customSheetViews|controls|oleObjects)\b"
    rb"|<x14:(conditionalFormattings|dataValidations)\b"
)


def at_risk(archive: ZipFile) -> str | None:
    """Words for something that the workbook would lose."""
    names = archive.namelist()
    for start, words in _PART_NAMES.items():
        if any(name.startswith(start) and not _KEPT_PARTS.fullmatch(name) for name in names):
            return words
    for name in names:
        if not _KEPT_PARTS.fullmatch(name):
            return f"part {name}"
        if name.startswith("xl/worksheets/") and (found := _EXTENSION.search(archive.read(name))):
            return re.sub("(?=[A-Z])", " ", (found[1] or found[2]).decode()).lower()
    return None


def read_results(sheet: bytes) -> Results:
    return {
        cell.get("r", ""): (cell.get("t", "n"), text)
        for cell in _formula_cells(_parsed(sheet))
        if (text := cell.findtext("{*}v")) is not None
    }


def copy_with_results(saved: IO[bytes], results: Mapping[str, Results], stream: IO[bytes]) -> None:
    """`results` are by the name of the sheet's part."""
    with ZipFile(saved) as source, ZipFile(stream, "w", ZIP_DEFLATED) as target:
        for name in source.namelist():
            content = source.read(name)
            if stored := results.get(name):
                sheet = _parsed(content)
                for cell in _formula_cells(sheet):
                    value, address = cell.find("{*}v"), cell.get("r", "")
                    if value is not None and address in stored:
                        cell.attrib["t"], value.text = stored[address]
                content = etree.tostring(sheet, encoding="UTF-8", xml_declaration=True)
            target.writestr(name, content)


def _parsed(sheet: bytes) -> etree._Element:
    return etree.fromstring(sheet, etree.XMLParser(resolve_entities=False))


def _formula_cells(sheet: etree._Element) -> Sequence[etree._Element]:
    cells = (formula.getparent() for formula in sheet.iter("{*}f"))
    return [cell for cell in cells if cell is not None]
