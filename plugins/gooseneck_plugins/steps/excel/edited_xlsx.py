"""An .xlsx file that is held in memory: one that exists, a template, or one with links."""

import io
import warnings
from copy import copy
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

from openpyxl import Workbook  # type: ignore[import-untyped]
from openpyxl.comments import Comment  # type: ignore[import-untyped]
from openpyxl.reader.excel import ExcelReader  # type: ignore[import-untyped]
from openpyxl.utils import get_column_letter  # type: ignore[import-untyped]
from openpyxl.utils.exceptions import IllegalCharacterError  # type: ignore[import-untyped]
from openpyxl.worksheet.hyperlink import Hyperlink  # type: ignore[import-untyped]

from gooseneck_plugins.base.file_path import FilePath, location_in
from gooseneck_plugins.sdk import GooseneckError
from gooseneck_plugins.steps.excel.book import Book, Look, Opening
from gooseneck_plugins.steps.excel.kept import Results, at_risk, copy_with_results, read_results


class EditedXlsx(Book):
    def __init__(self, opening: Opening) -> None:
        self._book, self._results = _load(opening.base) if opening.base else (Workbook(), {})
        if not opening.base:
            self._book.remove(self._book.active)
        active = max(self._book.index(self._book.active), 0) if opening.base else 0
        old = self._find(opening.sheet)
        self.found_sheet = old is not None and not opening.replace_sheet
        self._sheet = old if self.found_sheet else self._new_sheet(opening, old)
        self._existing = set(self._sheet._cells)
        if opening.recalculate:
            self._results = {s: r for s, r in self._results.items() if not self._may_change(s)}
        self.used_rows = self._sheet.max_row if self._existing else 0
        is_hidden = self._book.worksheets[active].sheet_state != "visible"
        self._book.active = self._sheet if opening.activate or is_hidden else active
        for sheet in self._book:
            sheet.sheet_view.tabSelected = sheet is self._book.active

    def style(self, look: Look) -> Any:
        name, _, address = look.like_cell.replace("$", "").rpartition("!")
        sheet = self._find(name.strip("'")) if name else self._sheet
        return copy(sheet[address]._style) if sheet and address else None, look.number_format

    def write(self, row: int, column: int, value: Any, style: Any) -> None:
        cell = self._sheet.cell(row + 1, column + 1)
        if results := self._results.get(self._sheet):
            results.pop(cell.coordinate, None)
        try:
            cell.value = value
        except IllegalCharacterError:
            raise GooseneckError("its text holds a control character") from None
        if isinstance(value, str):
            cell.data_type = "s"
        if not (self.keeps_styles and (row + 1, column + 1) in self._existing):
            like, number_format = style
            if like is not None:
                cell._style = copy(like)
            if number_format:
                cell.number_format = number_format

    def write_formula(self, row: int, column: int, formula: str, style: Any) -> None:
        self.write(row, column, None, style)
        self._sheet.cell(row + 1, column + 1).value = f"={formula}"

    def link(self, row: int, column: int, address: str) -> None:
        cell = self._sheet.cell(row + 1, column + 1)
        is_inner = address.startswith("'")
        cell.hyperlink = Hyperlink(cell.coordinate, location=address) if is_inner else address
        font = copy(cell.font)
        font.underline, font.color = "single", "0000FF"
        cell.font = font

    def comment(self, row: int, column: int, text: str, author: str) -> None:
        self._sheet.cell(row + 1, column + 1).comment = Comment(text, author)

    def push_down(self, row: int, count: int) -> None:
        if row >= self.used_rows or not count:
            return
        cells = (cell for sheet in self._book for cell in sheet._cells.values())
        is_merged = any(area.max_row > row for area in self._sheet.merged_cells)
        if is_merged or any(cell.data_type == "f" for cell in cells):
            raise self.cannot("pushing down rows where there are formulas or merged cells")
        self._sheet.insert_rows(row + 1, count)
        self._existing = set(self._sheet._cells)

    def set_width(self, column: int, characters: int) -> None:
        self._sheet.column_dimensions[get_column_letter(column + 1)].width = characters

    def protect(self, password: str) -> None:
        self._sheet.protection.enable()
        if password:
            self._sheet.protection.password = password

    def save(self, stream: IO[bytes]) -> None:
        self._book.save(saved := io.BytesIO())
        results = {sheet.path[1:]: self._results.get(sheet, {}) for sheet in self._book}
        copy_with_results(saved, results, stream)

    def _may_change(self, sheet: Any) -> bool:
        """Whether its formulas could reach the sheet that is written."""
        signs = [
            "!",
            "[",
            "indirect",
            *map(str.lower, [*self._book.defined_names, *sheet.defined_names]),
        ]
        cells = (cell.value for cell in sheet._cells.values() if cell.data_type == "f")
        formulas = (str(getattr(value, "text", value)).lower() for value in cells)
        return sheet is self._sheet or any(sign in text for text in formulas for sign in signs)

    def _find(self, name: str) -> Any:
        return next((sheet for sheet in self._book if sheet.title.lower() == name.lower()), None)

    def _new_sheet(self, opening: Opening, old: Any) -> Any:
        book = self._book
        if opening.template_sheet:
            template = self._find(opening.template_sheet)
            if template is None:
                message = f"there is no template sheet {opening.template_sheet!r}"
                raise GooseneckError(message, location_in(opening.base))
            sheet = book.copy_worksheet(template)
            if opening.hide_template:
                template.sheet_state = "hidden"
        else:
            sheet = book.create_sheet()
        if old is not None:
            book.move_sheet(sheet, book.index(old) - book.index(sheet))
            book.remove(old)
        sheet.title = opening.sheet
        return sheet


def _load(path: FilePath) -> tuple[Any, dict[Any, Results]]:
    """The workbook, and the stored results of each of its sheets."""
    content = io.BytesIO(path.read_bytes())
    try:
        with ZipFile(content) as archive, warnings.catch_warnings(action="ignore"):
            if lost := at_risk(archive):
                raise GooseneckError(f"its {lost} would be lost by adding to it", location_in(path))
            reader = ExcelReader(content, rich_text=True)
            reader.read()
            return reader.wb, {
                reader.wb[sheet.name]: read_results(archive.read(part.target))
                for sheet, part in reader.parser.find_sheets()
            }
    except (BadZipFile, KeyError, SyntaxError, ValueError):
        raise GooseneckError("this is not an .xlsx workbook", location_in(path)) from None
