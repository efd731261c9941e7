"""One field's values as the cells of a text file."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from gooseneck_plugins.files.cutting import Fitting
from gooseneck_plugins.rows import formatter
from gooseneck_plugins.rows.enclosing import Enclosing
from gooseneck_plugins.rows.instants import SpelledDate
from gooseneck_plugins.rows.java_text import SPELLINGS, java_field
from gooseneck_plugins.sdk import Field
from gooseneck_plugins.steps.text_output.settings import OutputField, TextOutput

Write = Callable[[Any], str | None]


@dataclass(frozen=True)
class Cell:
    """What is done to a field's values, in this order. `text_columns` does the same to columns."""

    position: int
    field: Field
    own_way: Write | None
    """Replaces the field's mask."""
    empty_is_null: bool
    width: int
    fitting: Fitting
    null_text: str
    enclosing: Enclosing | None

    def writer(self) -> Callable[[Any], str]:
        write, null_text = self.own_way or formatter(self.field), self.null_text
        if self.field.lazy and self.field.trim == "none":
            write = _as_read(self.field.mask, write)
        if self.enclosing is None:
            return lambda value: null_text if value is None else write(value) or ""
        enclosing, width, empty_is_null = self.enclosing, self.width, self.empty_is_null
        fit, encloses = self.fitting.text, not enclosing.is_off

        def cell(value: str | None) -> str:
            if value is None or (empty_is_null and not value):
                text = null_text
            else:
                text = write(value) or ""
                text = fit(text, width) if width >= 0 else text
            return enclosing(text) if encloses else text

        return cell


def cell_of(
    settings: TextOutput,
    position: int,
    field: Field,
    spec: OutputField | None,
    empty_is_null: bool,
    fitting: Fitting,
) -> Cell:
    own_way, null_text = None, spec.null_text if spec else ""
    empty_is_null = empty_is_null and bool(null_text)
    if settings.fast_dump and not field.lazy:
        own_way, field = SPELLINGS.get(field.type), java_field(field)
    elif spec and not settings.fast_dump:
        field = spec.applied_to(field)
        if field.type == "String":
            null_text = null_text or " " * field.length
    if field.type != "String":
        return Cell(position, field, own_way, False, -1, fitting, null_text, None)
    enclosing = fitting.enclosing(always=settings.always_enclose and not settings.pad)
    return Cell(position, field, None, empty_is_null, field.length, fitting, null_text, enclosing)


def _as_read(mask: str, write: Write) -> Write:
    def as_read(day: Any) -> str | None:
        is_spelled = isinstance(day, SpelledDate) and day.text and day.mask == mask
        return day.text if is_spelled else write(day)

    return as_read
