"""Noticing that a file's top is not what the step expects."""

from collections.abc import Iterator, Sequence
from itertools import chain

from gooseneck_plugins.base.file_path import FilePath, location_in
from gooseneck_plugins.sdk import GooseneckError, Step
from gooseneck_plugins.steps.text_input.delimited import Delimited
from gooseneck_plugins.steps.text_input.lines import Lines, take

_LINES_SEARCHED = 10
_SEPARATORS = ",;\t|"


def check_header(
    step: Step,
    path: FilePath,
    dialect: Delimited,
    names: Sequence[str],
    header: Lines,
    blocks: Iterator[Lines],
    *,
    by_name: bool = False,
    ignores_errors: bool = False,
) -> Iterator[Lines]:
    """Fails on a title above the header, or on another separator. Returns the same blocks.

    With `by_name`, the header decides which cells are read, and for which fields.
    """
    if not header or len(names) < 2:
        return blocks
    first, blocks = take(_LINES_SEARCHED, blocks)
    last, message, is_fatal = header.texts[-1], "", False
    if _holds(dialect, last, names):
        if not by_name and _titles(dialect, last)[: len(names)] != [*map(str.lower, names)]:
            message = f"cells are read by position, but the header's order is {last[:200]!r}"
    elif below := first.only([_holds(dialect, text, names) for text in first.texts]):
        message = (
            f"the field names are on line {below.numbers[0]}, not in the header {last[:80]!r}; "
        )
        message += "remove the title lines, or count them as header lines in a Text file input"
        is_fatal = not ignores_errors
    elif len(dialect.split(last)) == 1:
        data_splits = any(len(dialect.split(text)) > 1 for text in first.texts)
        message = _unsplit(dialect.separator, last, len(names), data_splits)
        is_fatal = bool(first) and (by_name or not data_splits)
    at = location_in(path, header.numbers[-1])
    if is_fatal:
        raise GooseneckError(message, at)
    if message:
        step.warn(message, at)
    return chain([first], blocks)


def _unsplit(separator: str, header: str, count: int, data_splits: bool) -> str:
    message = f"{count} fields are expected, but the header {header[:80]!r} "
    message += f"does not split on the separator {separator!r}"
    other = max(_SEPARATORS.replace(separator, ""), key=header.count)
    if other in header:
        return f"{message}; it does on {other!r}"
    return message + "; is it a title above the header?" * data_splits


def _holds(dialect: Delimited, line: str, names: Sequence[str]) -> bool:
    return {name.lower() for name in names} <= set(_titles(dialect, line))


def _titles(dialect: Delimited, line: str) -> list[str]:
    return [cell.strip().lower() for cell in dialect.split(line)]
