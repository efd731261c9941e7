"""The default `cut-text`: what becomes of a text that its cell in a line cannot hold as it is."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

from gooseneck import Context
from gooseneck_plugins.project.as_kettle import as_kettle, way_back
from gooseneck_plugins.rows.enclosing import Delimited, Enclosing

if TYPE_CHECKING:
    import polars as pl


class LineSettings(Delimited, Protocol):
    pad: bool
    fast_dump: bool


class Fitting:
    """Texts are padded to their field's length. Only in fixed-width lines are they also cut."""

    def __init__(self, step: Context, settings: LineSettings, *, in_file: bool = True) -> None:
        self._step = step
        self._settings = settings
        self._as_kettle = as_kettle(step.engine, "cut-text")
        self._cuts = self._as_kettle or settings.pad or not settings.separator
        # In a field, a line break ends no record.
        self._encloses_breaks = in_file and not (settings.fast_dump or self._as_kettle)
        self._cut = 0

    def enclosing(self, *, always: bool) -> Enclosing:
        settings = self._settings
        line_breaks = bool(settings.separator) and self._encloses_breaks
        return Enclosing.of(settings, always=always, line_breaks=line_breaks)

    def text(self, text: str, width: int) -> str:
        if self._cuts and len(text) > width:
            self._cut += 1
            return text[:width]
        return text.ljust(width)

    def column(self, texts: pl.Series, width: int) -> pl.Series:
        if self._cuts and (too_long := (texts.str.len_chars() > width).sum()):
            self._cut += int(too_long)
            texts = texts.str.head(width)
        return texts.str.pad_end(width)

    def report(self) -> None:
        if self._cut and not self._as_kettle:
            texts = "1 text was" if self._cut == 1 else f"{self._cut:,} texts were"
            self._step.warn(f"{texts} cut to fit fields of fixed width{way_back('cut-text')}")
