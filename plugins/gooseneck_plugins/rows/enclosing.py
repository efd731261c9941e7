"""Putting quotes, or another mark, round the cells of a line of text."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol, Self

if TYPE_CHECKING:
    import polars as pl


class Delimited(Protocol):
    separator: str
    enclosure: str
    never_enclose: bool


@dataclass(frozen=True)
class Enclosing:
    mark: str
    always: bool
    clashes: tuple[str, ...]
    """The texts that make a cell need the mark."""

    @classmethod
    def of(cls, settings: Delimited, *, always: bool, line_breaks: bool) -> Self:
        mark = settings.enclosure
        breaks = ("\n", "\r") if line_breaks else ()
        clashes = () if settings.never_enclose or not mark else (mark, settings.separator, *breaks)
        return cls(mark, always and bool(mark), tuple(filter(None, clashes)))

    @property
    def is_off(self) -> bool:
        return not (self.always or self.clashes)

    def __call__(self, text: str) -> str:
        if text and (self.always or any(clash in text for clash in self.clashes)):
            return self.mark + text.replace(self.mark, self.mark * 2) + self.mark
        return text

    def column(self, texts: pl.Series) -> pl.Series:
        if self.is_off:
            return texts
        needed = texts != "" if self.always else texts.str.contains_any([*self.clashes])
        if not needed.any():
            return texts
        mark = self.mark
        return (mark + texts.str.replace_many([mark], [mark * 2]) + mark).zip_with(needed, texts)
