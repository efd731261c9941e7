"""A file in the .xls format of Excel 97 to 2003, new or added to."""

import io
import struct
from collections.abc import Iterator
from datetime import datetime
from typing import IO, Any

import xlrd  # type: ignore[import-untyped]
import xlwt  # type: ignore[import-untyped]
from xlutils.filter import XLRDReader, XLWTWriter, process  # type: ignore[import-untyped]

from gooseneck_plugins.base.file_path import FilePath, location_in
from gooseneck_plugins.sdk import GooseneckError
from gooseneck_plugins.steps.excel.book import Book, Look, Opening, day_number

_NOT_KEPT = {0x06: "formulas", 0xEC: "charts, pictures or comments", 0x1B8: "hyperlinks"}
_NOT_KEPT |= {0x1B0: "conditional formats", 0x1BE: "validation rules", 0xD3: "macros"}
_NOT_KEPT |= {0x18: "named ranges, print areas or filters", 0xB0: "pivot tables"}
_WIDTH_UNIT = 256


class Xls(Book):
    kind = ".xls"
    max_rows = 65_536
    max_columns = 256

    def __init__(self, opening: Opening) -> None:
        self._old: Any = _load(opening.base) if opening.base else None
        self._old_sheet: Any = None
        self._old_styles: list[Any] = []
        self._book = self._copy(opening) if self._old else xlwt.Workbook()
        if not self._old:
            self._book.add_sheet(opening.sheet, cell_overwrite_ok=True)
        self._sheet = self._book.get_sheet(opening.sheet)
        self.used_rows = self._old_sheet.nrows if self._old_sheet else 0
        if opening.activate:
            self._book.active_sheet = self._book.sheet_index(opening.sheet)

    def style(self, look: Look) -> Any:
        if look.like_cell and self._old:
            raise self.cannot("taking the style of another cell")
        return xlwt.easyxf(look.xls_style, look.number_format or None)

    def write(self, row: int, column: int, value: Any, style: Any) -> None:
        if row < self.used_rows and self.keeps_styles and column < self._old_sheet.ncols:
            style = self._old_styles[self._old_sheet.cell_xf_index(row, column)]
        if isinstance(value, datetime):
            value = day_number(value, from_1904=bool(self._book.dates_1904))
        if value == "":
            self._sheet.row(row).set_cell_text(column, value, style)
        else:
            self._sheet.write(row, column, value, style)

    def write_formula(self, row: int, column: int, formula: str, style: Any) -> None:
        try:
            parsed = xlwt.Formula(formula)
        except Exception:  # The library raises nothing more exact.
            raise GooseneckError(f"{formula!r} is not a formula that .xls can hold") from None
        self.write(row, column, parsed, style)

    def set_width(self, column: int, characters: int) -> None:
        self._sheet.col(column).width = characters * _WIDTH_UNIT

    def set_height(self, row: int, twips: int) -> None:
        self._sheet.row(row).height_mismatch = True
        self._sheet.row(row).height = twips

    def protect(self, password: str) -> None:
        self._sheet.protect, self._sheet.password = True, password

    def save(self, stream: IO[bytes]) -> None:
        self._book.save(stream)

    def _copy(self, opening: Opening) -> Any:
        """The old workbook, in which the wanted sheet is kept, emptied, or made from a template."""
        sheets = {sheet.name.lower(): sheet for sheet in self._old.sheets()}
        old = sheets.get(opening.sheet.lower())
        self.found_sheet = old is not None and not opening.replace_sheet
        template = sheets.get(opening.template_sheet.lower())
        if opening.template_sheet and template is None and not self.found_sheet:
            message = f"there is no template sheet {opening.template_sheet!r}"
            raise GooseneckError(message, location_in(opening.base))
        self._old_sheet = old if self.found_sheet else template
        wanted = {name: (sheet, sheet.name) for name, sheet in sheets.items()}
        wanted[opening.sheet.lower()] = self._old_sheet, opening.sheet
        if template and opening.hide_template:
            template.visibility = 1
        writer = XLWTWriter()
        process(_Sheets(self._old, list(wanted.values())), writer)
        self._old_styles = writer.style_list
        book = writer.output[0][1]
        book.get_sheet(opening.sheet).visibility = 0
        return book


class _Sheets(XLRDReader):  # type: ignore[misc]
    """Feeds chosen sheets, under new names, to the library's copier."""

    def __init__(self, book: Any, sheets: list[tuple[Any, str]]) -> None:
        super().__init__(book, "copy.xls")
        self._sheets = sheets

    def __call__(self, writer: Any) -> None:
        writer.start()
        writer.workbook(self.wb, self.filename)
        for sheet, name in self._sheets:
            if sheet is None:
                writer.wtbook.add_sheet(name, cell_overwrite_ok=True)
                continue
            writer.sheet(sheet, name)
            for row in range(sheet.nrows):
                writer.row(row, row)
                for column in range(sheet.row_len(row)):
                    writer.cell(row, column, row, column)
        writer.output.append((self.filename, writer.wtbook))


def first_sheet_name(path: FilePath) -> str:
    return str(_load(path).sheet_names()[0])


def _load(path: FilePath) -> Any:
    content, silence = path.read_bytes(), io.StringIO()
    try:
        book = xlrd.open_workbook(file_contents=content, formatting_info=True, logfile=silence)
        stream = xlrd.compdoc.CompDoc(content, silence).get_named_stream("Workbook")
    except (xlrd.XLRDError, xlrd.compdoc.CompDocError, IndexError, TypeError, struct.error):
        raise GooseneckError("this is not an .xls workbook", location_in(path)) from None
    for record in _record_types(stream or b""):
        if record in _NOT_KEPT:
            message = f"its {_NOT_KEPT[record]} would be lost by adding to it"
            raise GooseneckError(message, location_in(path))
    return book


def _record_types(stream: bytes) -> Iterator[int]:
    at = 0
    while at + 4 <= len(stream):
        record, size = struct.unpack_from("<HH", stream, at)
        yield record
        at += 4 + size
