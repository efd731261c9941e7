"""Splitting text at separators, outside enclosures."""

import re
from itertools import zip_longest

import polars as pl

from gooseneck_plugins.rows.columns import where
from gooseneck_plugins.steps.text_input.lines import LINE_END, Lines, cut_at_line_ends

_NEVER = "(?!)"


class Delimited:
    """An enclosure counts only at a cell's start. Inside, two stand for one if there is no escape.

    `split` defines the rules. Polars splits the blocks for which it is known to agree.
    """

    def __init__(
        self, separator: str, enclosure: str, escape: str = "", *, keep_empty: bool = False
    ) -> None:
        self.separator, self._enclosure = separator, enclosure
        self._escape = "" if escape in (enclosure, separator) else escape
        self._keep_empty = keep_empty
        marks = (separator + enclosure).encode()
        self._suits_polars = len(separator) == 1 and len(set(marks)) == len(marks) <= 2
        self._suits_polars &= marks.isascii() and not (keep_empty or set(marks) & set(b"\r\n"))

        sep, mark, esc = (re.escape(one) or _NEVER for one in (separator, enclosure, self._escape))
        inside = _anything_until(enclosure, self._escape, f"{esc}{esc}|{esc}{mark}|{mark}{mark}")
        enclosed = f"{mark}{inside}{mark}"
        escaped = f"{esc}{esc}|{esc}{sep}"
        on_one_line = _anything_until(separator, self._escape, escaped, r"\r\n")
        cell = f"(?:{enclosed}|(?!{mark})){on_one_line}"
        self._line = re.compile(rf"({cell}(?:{sep}{cell})*+)(?:\r\n?|\n|\Z)")
        bare = _anything_until(separator, self._escape, escaped)
        self._cell = re.compile(f"({enclosed}|)({bare})(?:{sep})?")
        self._escaped = re.compile(f"{esc}({esc}|{sep})")
        self._escaped_inside = re.compile(f"{esc}({esc}|{mark})")

    def cut(self, text: str, number: int) -> tuple[Lines, str, int]:
        """At the line ends outside enclosures."""
        if not (self._enclosure and self._enclosure in text) or self._is_tidy(text, r"\r\n"):
            return cut_at_line_ends(text, number)
        texts, numbers, position = [], [], 0
        while position < len(text) and (match := self._line.match(text, position)):
            texts.append(line := match[1])
            numbers.append(number)
            number += 1 + (len(LINE_END.findall(line)) if "\n" in line or "\r" in line else 0)
            position = match.end()
        return Lines(texts, numbers), text[position:], number

    def split(self, line: str) -> list[str]:
        if not any(mark and mark in line for mark in (self._enclosure, self._escape)):
            return line.split(self.separator) if self.separator else [line]
        cells, position = [], 0
        while match := self._cell.match(line, position):
            cells.append(self._value(match[1], match[2]))
            position = match.end()
            if position == match.end(2):
                break
        return cells

    def widths(self, lines: list[str]) -> list[int]:
        """How many cells each line has."""
        if self._enclosure and self._enclosure in (text := "\n".join(lines)):
            bare = "".join(text.split(self._enclosure)[::2]).split("\n")
            if len(bare) != len(lines) or not self._is_tidy(text, ""):
                return [len(self.split(line)) for line in lines]
            lines = bare
        return [line.count(self.separator) + 1 for line in lines]

    def columns(self, lines: list[str], count: int) -> list[pl.Series]:
        """The first cells of each line. Missing ones are null; so are empty ones, unless kept."""
        frame = self._read(lines, count) if self._suits_polars and count else None
        if frame is not None and len(frame) == len(lines):
            return frame.get_columns()
        rows = [[""] * count, *(self.split(line)[:count] for line in lines)]
        columns = [pl.Series(cells[1:], dtype=pl.String) for cells in zip_longest(*rows)]
        return columns if self._keep_empty else [where(one != "", one) for one in columns]

    def _read(self, lines: list[str], count: int) -> pl.DataFrame | None:
        # Polars takes the width from the first line, and looks there for signs of compression.
        text = "\n".join([self.separator * count, *lines, ""])
        if not self._is_tidy(text, ""):
            return None
        encloses = self._enclosure and self._enclosure in text
        frame = pl.read_csv(
            text.encode(),
            schema={str(at): pl.String for at in range(count + 1)},
            columns=list(range(count)),
            has_header=False,
            separator=self.separator,
            quote_char=self._enclosure if encloses else None,
            null_values=[""] if encloses else None,
            truncate_ragged_lines=True,
        )
        return frame[1:].rechunk()

    def _is_tidy(self, text: str, never_enclosed: str) -> bool:
        """Whether there is no escape, and every enclosure goes around a whole cell."""
        if self._escape and self._escape in text:
            return False
        if not (self._enclosure and self._enclosure in text):
            return bool(never_enclosed) or "\r" not in text
        if not self._suits_polars:
            return False
        sep, mark = (rf"\x{ord(one):02x}" for one in (self.separator, self._enclosure))
        doubling = "" if self._escape else "+"
        cell = rf"(?:(?:{mark}[^{mark}{never_enclosed}]*{mark}){doubling}|[^{mark}{sep}\r\n]*)"
        ends = never_enclosed or r"\n"
        try:
            whole = pl.Series([text])
        except UnicodeEncodeError:
            return False
        return bool(whole.str.contains(rf"\A{cell}(?:[{sep}{ends}]{cell})*\z").item())

    def _value(self, enclosed: str, rest: str) -> str:
        size = len(self._enclosure)
        if enclosed and not rest.strip():
            inside = enclosed[size:-size]
        elif enclosed and rest.endswith(self._enclosure):
            inside = (enclosed + rest)[size:-size]
        else:
            return enclosed + (self._escaped.sub(r"\1", rest) if self._escape else rest)
        if self._escape:
            return self._escaped_inside.sub(r"\1", inside)
        return inside.replace(self._enclosure * 2, self._enclosure)


def _anything_until(end: str, escape: str, pairs: str, never: str = "") -> str:
    """A pattern for text up to `end`. Where `end` is part of one of the `pairs`, it goes on."""
    special = re.escape(end[:1] + escape[:1])
    if not special:
        return f"[^{never}]*+" if never else "(?s:.*+)"
    return f"(?:[^{special}{never}]++|{pairs}|(?!{re.escape(end) or _NEVER})[{special}])*+"
