"""An .xls file that is added to. Its copy has all that it holds, or it is refused."""

import copy
import io
import struct
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import xlrd  # type: ignore[import-untyped]
from xlutils.filter import XLWTWriter  # type: ignore[import-untyped]

from gooseneck_plugins.base.file_path import FilePath, location_in
from gooseneck_plugins.sdk import GooseneckError

_Record = tuple[int, bytes]
"""Its type, and all its bytes."""

_END, _CONTINUE = 0x0A, 0x3C
_NOT_KEPT = {0x06: "formulas", 0xEC: "charts, pictures or comments", 0x1B8: "hyperlinks"}
_NOT_KEPT |= {0x1B0: "conditional formats", 0x1BE: "validation rules", 0xD3: "macros"}
_NOT_KEPT |= {0x18: "named ranges, print areas or filters", 0xB0: "pivot tables"}
_NOT_KEPT |= {0x1002: "charts", 0xE9: "background pictures", 0xAF: "scenarios", 0x872: "tables"}
_NOT_KEPT |= {0x1AA: "custom views", 0x879: "conditional formats"}

_CARRIED = (
    {0x81},  # Fitting to the page, and the direction of outlines.
    {0x2A, 0x2B, 0x82, 0x1B, 0x1A, 0x14, 0x15, 0x83, 0x84, 0x26, 0x27, 0x28, 0x29, 0x4D, 0xA1},
    {0x89C, 0x862, 0x867, 0x868},  # First page's header, tab colour, what protection allows.
)
"""Groups of records that the libraries would reset. The second is the page setup."""
_PROTECTION = {0x12, 0x13, 0x19, 0x63, 0xDD}
_WRITE_PASSWORD = 0x5B


class OldXls:
    def __init__(self, path: FilePath) -> None:
        content, silence = path.read_bytes(), io.StringIO()
        try:
            self.book: Any = xlrd.open_workbook(
                file_contents=content, formatting_info=True, logfile=silence
            )
            stream = xlrd.compdoc.CompDoc(content, silence).get_named_stream("Workbook") or b""
        except (xlrd.XLRDError, xlrd.compdoc.CompDocError, IndexError, TypeError, struct.error):
            raise GooseneckError("this is not an .xls workbook", location_in(path)) from None
        self._stream = stream
        if lost := self._at_risk():
            raise GooseneckError(f"its {lost} would be lost by adding to it", location_in(path))

    def copy(self, sheets: Sequence[tuple[Any, str]]) -> tuple[Any, list[Any]]:
        """A book to write, with these sheets under these names, and the old styles by number."""
        book, writer = self.book, XLWTWriter()
        # The copier makes only the fonts that styles have, and rich text has others.
        for number in range(len(book.font_list)):
            book.xf_list.append(style := copy.copy(book.xf_list[0]))
            style.font_index = number
        writer.workbook(book, "copy.xls")
        fonts = [style.font for style in writer.style_list[-len(book.font_list) :]]
        for number, colour in enumerate(book.palette_record, 8):
            writer.wtbook.set_colour_RGB(number, *colour)
        for sheet, name in sheets:
            if sheet is None:
                writer.wtbook.add_sheet(name, cell_overwrite_ok=True)
            else:
                writer.sheet(sheet, name)
                _copy_cells(writer, sheet, fonts)
                _carry(self._part_at(book._sh_abs_posn[sheet.number] - book.base), writer.wtsheet)
        return writer.wtbook, writer.style_list

    def _at_risk(self) -> str | None:
        for kind, record in self._part_at(0):
            if kind == _WRITE_PASSWORD or (kind in _PROTECTION and any(record[4:])):
                return "protection"
        kinds = (kind for kind, _ in _records(self._stream))
        return next((_NOT_KEPT[kind] for kind in kinds if kind in _NOT_KEPT), None)

    def _part_at(self, start: int) -> Iterator[_Record]:
        for kind, record in _records(self._stream, start):
            if kind == _END:
                return
            yield kind, record


def _copy_cells(writer: Any, old: Any, fonts: Sequence[Any]) -> None:
    new = writer.wtsheet
    # The copier would drop the values that a merged range hides.
    writer.merged_cell_top_left_map, writer.merged_cell_already_set = {}, set()
    new.merged_ranges.extend((a, b - 1, c, d - 1) for a, b, c, d in old.merged_cells)
    for row in sorted({*range(old.nrows), *old.rowinfo_map}):
        writer.row(row, row)
        for column in range(old.row_len(row) if row < old.nrows else 0):
            writer.cell(row, column, row, column)
    for column in old.colinfo_map.keys() - writer.wtcols - {256}:
        info, empty = old.colinfo_map[column], new.col(column)
        empty.width, empty.hidden, empty.level = info.width, info.hidden, info.outline_level
        empty.set_style(writer.style_list[info.xf_index])
    for (row, column), runs in old.rich_text_runlist_map.items():
        text, style = old.cell_value(row, column), writer.style_list[old.cell_xf_index(row, column)]
        starts = [(0, style.font), *((at, fonts[font]) for at, font in runs), (None, None)]
        pieces = [(text[at:end], font) for (at, font), (end, _) in pairwise(starts) if at != end]
        new.row(row).set_cell_rich_text(column, pieces, style)


def _carry(records: Iterator[_Record], sheet: Any) -> None:
    """Have a new sheet saved with the old one's records in the place of the library's own."""
    carried = set.union(_PROTECTION, *_CARRIED)
    old, made = [one for one in records if one[0] in carried], sheet.get_biff_data

    def with_old_records() -> bytes:
        groups = [*_CARRIED] if sheet.protect else [*_CARRIED, _PROTECTION]
        replaced, pieces = set.union(*groups), []
        for kind, record in _records(made()):
            for group in [group for group in groups if kind in group or kind == _END]:
                pieces += [content for one, content in old if one in group]
                groups.remove(group)
            if kind not in replaced:
                pieces.append(record)
        return b"".join(pieces)

    sheet.get_biff_data = with_old_records


def _records(stream: bytes, at: int = 0) -> Iterator[_Record]:
    """One that continues another has that one's type."""
    kind = 0
    while at + 4 <= len(stream):
        own, size = struct.unpack_from("<HH", stream, at)
        kind = kind if own == _CONTINUE else own
        yield kind, stream[at : at + 4 + size]
        at += 4 + size
