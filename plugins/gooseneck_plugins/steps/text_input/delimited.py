"""Splitting text at separators, outside enclosures."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice, zip_longest

import polars as pl

from gooseneck_plugins.rows.columns import where
from gooseneck_plugins.steps.text_input.hints import SEPARATORS
from gooseneck_plugins.steps.text_input.lines import LINE_END, Lines, cut_at_line_ends

_NEVER = "(?!)"
_SPARE_COLUMNS = 1, 32


class Delimited:
    """An enclosure counts only at a cell's start. Inside, two stand for one if there is no escape.

    `split` defines the rules. Polars splits the blocks for which it is known to agree.
    """

    def __init__(
        self,
        separator: str,
        enclosure: str,
        escape: str = "",
        *,
        keep_empty: bool = False,
        any_separator: bool = False,
    ) -> None:
        """With `any_separator`, each of the common ones counts between two enclosed cells."""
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
        other = rf"(?!{sep}|{mark})[^\w\r\n]"
        cell = f"(?:{enclosed}(?:{other}{enclosed})*|(?!{mark})){on_one_line}"
        self._line = re.compile(rf"({cell}(?:{sep}{cell})*+)(?:\r\n?|\n|\Z)")
        bare = _anything_until(separator, self._escape, escaped)
        between = f"(?<={mark})(?!{sep})[{SEPARATORS}](?={mark})" if any_separator else _NEVER
        self._cell = re.compile(f"({enclosed}|)((?={between})|{bare})(?:{sep}|{between})?")
        self._all_enclosed = re.compile(
            rf"{enclosed}(?=[{SEPARATORS}]|.{mark})({other})(?:{enclosed}\1)*"
            rf"(?:{enclosed}|(?:(?!{sep}|{mark}|\1).)*)"
        )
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

    def titles(self, line: str) -> list[str]:
        """A header's cells, for comparing with names in lower case."""
        return [cell.strip().lower() for cell in self.split(line)]

    def separator_in(self, lines: list[str]) -> str:
        """Its own, unless all of these lines have another between their enclosed cells."""
        found = {match and match[1] for match in map(self._all_enclosed.fullmatch, lines)}
        return (len(self.separator) == len(found) == 1 and found.pop()) or self.separator

    def widths(self, lines: list[str]) -> list[int]:
        """How many cells each line has."""
        if self._enclosure and self._enclosure in (text := "\n".join(lines)):
            bare = "".join(text.split(self._enclosure)[::2]).split("\n")
            if len(bare) != len(lines) or not self._is_tidy(text, ""):
                return [len(self.split(line)) for line in lines]
            lines = bare
        return [line.count(self.separator) + 1 for line in lines]

    def columns(
        self, lines: list[str], count: int, width: int = 0
    ) -> tuple[list[pl.Series], Sequence[int]]:
        """The first cells of each line, and the rows that may have filled ones past `width`.

        Missing cells are null; so are empty ones, unless kept.
        """
        if self._suits_polars and count and self._is_tidy(text := "\n".join(lines), ""):
            columns, suspects = self._read(text, count, width)
            if len(columns[0]) == len(lines):
                return columns, suspects
        rows = [[""] * count, *map(self.split, lines)]
        columns = [pl.Series(one[1:], dtype=pl.String) for one in islice(zip_longest(*rows), count)]
        suspects = [row for row, cells in enumerate(rows[1:]) if 0 < width < len(cells)]
        return columns if self._keep_empty else [where(one != "", one) for one in columns], suspects

    def _read(self, text: str, count: int, width: int) -> tuple[list[pl.Series], Sequence[int]]:
        encloses = self._enclosure and self._enclosure in text
        content = text.encode()

        def read(size: int, only: list[int] | None = None) -> list[pl.Series]:
            # Polars takes the width from the first line, and looks there for signs of compression.
            frame = pl.read_csv(
                b"\n".join([self.separator.encode() * (size - 1), content, b""]),
                schema={str(at): pl.String for at in range(size)},
                columns=only,
                has_header=False,
                separator=self.separator,
                quote_char=self._enclosure if encloses else None,
                null_values=[""] if encloses else None,
                truncate_ragged_lines=bool(only),
            )
            return frame[1:].rechunk().get_columns()

        for spare in _SPARE_COLUMNS if width else ():
            with suppress(pl.exceptions.ComputeError):  # A line goes on past the spare columns.
                columns = read(max(count, width) + spare)
                filled = (one for one in columns[width:] if one.null_count() < len(one))
                rows = set().union(*(one.is_not_null().arg_true() for one in filled))
                return columns[:count], sorted(rows)
        columns = read(count + 1, list(range(count)))
        return columns, range(len(columns[0]) if width else 0)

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
