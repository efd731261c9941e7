"""A new .xlsx file, whose rows go to disk as they are written."""

from datetime import datetime
from tempfile import TemporaryDirectory
from typing import IO, Any

from xlsxwriter import Workbook  # type: ignore[import-untyped]
from xlsxwriter.exceptions import XlsxWriterException  # type: ignore[import-untyped]

from gooseneck_plugins.sdk import GooseneckError
from gooseneck_plugins.steps.excel.book import Book, Look, Opening, day_number


class NewXlsx(Book):
    def __init__(self, opening: Opening) -> None:
        self._scratch = TemporaryDirectory(prefix="gooseneck-")
        options = {"constant_memory": True, "tmpdir": self._scratch.name, "use_zip64": True}
        self._book: Any = Workbook(None, options)
        self._sheet = sheet = self._book.add_worksheet(opening.sheet)
        self._writers = {
            str: self._write_text,
            bool: sheet.write_boolean,
            datetime: self._write_date,
            type(None): sheet.write_blank,
        }

    def style(self, look: Look) -> Any:
        if not look.number_format:
            return None
        return self._book.add_format({"num_format": look.number_format})

    def write(self, row: int, column: int, value: Any, style: Any) -> None:
        self._writers.get(type(value), self._sheet.write_number)(row, column, value, style)

    def write_formula(self, row: int, column: int, formula: str, style: Any) -> None:
        # With no stored result, a reader sees an empty cell rather than a made-up 0.
        self._sheet.write_formula(row, column, formula, style, "")

    def set_width(self, column: int, characters: int) -> None:
        self._sheet.set_column(column, column, characters)

    def protect(self, password: str) -> None:
        self._sheet.protect(password)

    def save(self, stream: IO[bytes]) -> None:
        self._book.filename = stream
        try:
            self._book.close()
        except XlsxWriterException as error:
            raise GooseneckError(f"the workbook cannot be written: {error}") from None

    def close(self) -> None:
        self._sheet._opt_close()
        self._scratch.cleanup()

    def _write_date(self, row: int, column: int, clock: datetime, style: Any) -> None:
        self._sheet.write_number(row, column, day_number(clock), style)

    def _write_text(self, row: int, column: int, text: str, style: Any) -> None:
        if text.startswith("<r>") and text.endswith("</r>"):
            # The library would take this for rich text, and write it unescaped.
            self._sheet.write_rich_string(row, column, *text.partition("r"), *filter(None, [style]))
        else:
            self._sheet.write_string(row, column, text, style)
