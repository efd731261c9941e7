"""Rows as lines of text."""

from collections.abc import Callable
from typing import Any

from gooseneck_plugins.rows import formatter, is_null
from gooseneck_plugins.rows.number_masks import java_double
from gooseneck_plugins.sdk import Batch, Field, Layout
from gooseneck_plugins.steps.text_output.settings import OutputField, TextOutput

LINE_ENDS = {"UNIX": "\n", "DOS": "\r\n", "CR": "\r", "None": ""}

Cell = Callable[[Any], str]

_JAVA_TEXTS: dict[str, Cell] = {
    "Number": java_double,
    "Boolean": lambda value: "true" if value else "false",
    "Date": formatter(Field("", "Date", mask="EEE MMM dd HH:mm:ss z yyyy")),  # type: ignore[dict-item]
    "Binary": bytes.decode,
}


class Lines:
    def __init__(self, settings: TextOutput, layout: Layout) -> None:
        self._settings = settings
        self._end = LINE_ENDS[settings.line_end]
        if settings.fields:
            self._positions = [layout.position(spec.name) for spec in settings.fields]
            pairs = list(zip(self._positions, settings.fields, strict=True))
            self._cells = [self._cell(_overridden(layout[at], spec), spec) for at, spec in pairs]
            names = [spec.name for spec in settings.fields]
        else:
            self._positions = list(range(len(layout)))
            self._cells = [self._cell(field, None) for field in layout]
            names = layout.names
        titles = (
            self._enclose(name, settings.always_enclose and layout[at].type == "String")
            for at, name in zip(self._positions, names, strict=True)
        )
        self.header = settings.separator.join(titles) + self._end

    def text(self, batch: Batch) -> str:
        rows = batch.rows
        columns = [
            [cell(row[at]) for row in rows]
            for at, cell in zip(self._positions, self._cells, strict=True)
        ]
        lines = map(self._settings.separator.join, zip(*columns, strict=True) if columns else rows)
        return self._end.join(lines) + self._end

    def _cell(self, field: Field, spec: OutputField | None) -> Cell:
        settings = self._settings
        write = _JAVA_TEXTS.get(field.type, str) if settings.fast_dump else formatter(field)
        width = -1 if settings.fast_dump else field.length
        null_text = spec.null_text if spec else ""
        if field.type != "String":
            padded = spec is not None and field.type in ("Integer", "Number")
            blank = null_text or " " * (width if padded else 0)
            return lambda value: blank if value is None else write(value) or ""
        forced = settings.always_enclose and not settings.pad

        def cell(value: str | None) -> str:
            if value is None or (null_text and is_null(value)):
                text = null_text
            else:
                text = write(value) or ""
                text = text[:width].ljust(width) if width >= 0 else text
            return text and self._enclose(text, forced)

        return cell

    def _enclose(self, text: str, forced: bool) -> str:
        settings = self._settings
        mark, separator = settings.enclosure, settings.separator
        clashes = (mark and mark in text) or (separator and separator in text)
        if mark and (forced or (clashes and not settings.never_enclose)):
            return mark + text.replace(mark, mark * 2) + mark
        return text


def _overridden(field: Field, spec: OutputField) -> Field:
    return field._replace(
        length=spec.length,
        precision=spec.precision,
        mask=spec.format or field.mask,
        decimal=spec.decimal,
        grouping=spec.group,
        currency=spec.currency,
        trim=spec.trim,
    )
