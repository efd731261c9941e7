"""Noticing that a file's top is not what the step expects."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from gooseneck import Location
from gooseneck_plugins.sdk import GooseneckError, Step
from gooseneck_plugins.steps.text_input.delimited import Delimited
from gooseneck_plugins.steps.text_input.lines import Lines, take

_LINES_SEARCHED = 10
_SEPARATORS = ",;\t|"


def check_header(
    step: Step,
    path: Path,
    dialect: Delimited,
    names: Sequence[str],
    header: Lines,
    blocks: Iterator[Lines],
    *,
    by_name: bool,
) -> Iterator[Lines]:
    """Fails on a title above the header, or on another separator. Returns the same blocks.

    With `by_name`, the header decides which cells are read, and for which fields.
    """
    if not header:
        return blocks
    first, blocks = take(_LINES_SEARCHED, blocks)
    last, at = header.texts[-1], Location(path, header.numbers[-1])
    if not _holds(dialect, last, names):
        for text, number in zip(first.texts, first.numbers, strict=True):
            if len(names) > 1 and _holds(dialect, text, names):
                raise GooseneckError(
                    f"the field names are on line {number}, not in the header {last[:80]!r}; "
                    "remove the title lines, or count them as header lines in a Text file input",
                    at,
                )
    elif not by_name and _titles(dialect, last)[: len(names)] != [*map(str.lower, names)]:
        step.warn(
            f"cells are read by position, but the header has another order: {last[:200]!r}", at
        )
    if len(names) > 1 and len(dialect.split(last)) == 1:
        message = f"{len(names)} fields are expected, but the header {last[:80]!r} "
        message += f"does not split on the separator {dialect.separator!r}"
        data_splits = any(len(dialect.split(text)) > 1 for text in first.texts)
        other = max(_SEPARATORS.replace(dialect.separator, ""), key=last.count)
        if other in last:
            message += f"; it does on {other!r}"
        elif data_splits:
            message += "; is it a title above the header?"
        if first and (by_name or not data_splits):
            raise GooseneckError(message, at)
        step.warn(message, at)
    return chain([first], blocks)


def _holds(dialect: Delimited, line: str, names: Sequence[str]) -> bool:
    return {name.lower() for name in names} <= set(_titles(dialect, line))


def _titles(dialect: Delimited, line: str) -> list[str]:
    return [cell.strip().lower() for cell in dialect.split(line)]
