"""A file in the .xls format of Excel 97 to 2003, new or added to."""

from datetime import datetime
from typing import IO, Any

import xlwt  # type: ignore[import-untyped]

from gooseneck_plugins.base.file_path import FilePath, location_in
from gooseneck_plugins.sdk import GooseneckError
from gooseneck_plugins.steps.excel.book import Book, Look, Opening, day_number
from gooseneck_plugins.steps.excel.old_xls import OldXls

_WIDTH_UNIT = 256


class Xls(Book):
    kind = ".xls"
    max_rows = 65_536
    max_columns = 256

    def __init__(self, opening: Opening) -> None:
        self._old = OldXls(opening.base) if opening.base else None
        self._old_sheet: Any = None
        self._old_styles: list[Any] = []
        self._book = self._copy(self._old, opening) if self._old else xlwt.Workbook()
        if not self._old:
            self._book.add_sheet(opening.sheet, cell_overwrite_ok=True)
        # Kettle cannot add a sheet to a file that names no country.
        self._book.country_code = (self._old and self._old.book.countries[0]) or 1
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

    def _copy(self, old_file: OldXls, opening: Opening) -> Any:
        """The old workbook, in which the wanted sheet is kept, emptied, or made from a template."""
        sheets = {sheet.name.lower(): sheet for sheet in old_file.book.sheets()}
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
        book, self._old_styles = old_file.copy(list(wanted.values()))
        book.get_sheet(opening.sheet).visibility = 0
        return book


def first_sheet_name(path: FilePath) -> str:
    return str(OldXls(path).book.sheet_names()[0])
