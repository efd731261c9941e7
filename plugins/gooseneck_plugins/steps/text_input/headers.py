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
    sets_width: bool,
) -> Iterator[Lines]:
    """Fails on a title above the header, or on another separator. Returns the same blocks.

    With `sets_width`, the header decides how many cells are read from each line.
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
    if len(names) > 1 and len(dialect.split(last)) == 1:
        message = _unsplit(dialect.separator, last, len(names))
        data_splits = any(len(dialect.split(text)) > 1 for text in first.texts)
        if first and (sets_width or not data_splits):
            raise GooseneckError(message + "; is it a title above the header?" * data_splits, at)
        step.warn(message, at)
    return chain([first], blocks)


def _holds(dialect: Delimited, line: str, names: Sequence[str]) -> bool:
    cells = {cell.strip().lower() for cell in dialect.split(line)}
    return all(name.lower() in cells for name in names)


def _unsplit(separator: str, header: str, count: int) -> str:
    message = f"{count} fields are expected, but the header {header[:80]!r} "
    message += f"does not split on the separator {separator!r}"
    other = max(_SEPARATORS.replace(separator, ""), key=header.count)
    return message + f"; it does on {other!r}" * (other in header)
