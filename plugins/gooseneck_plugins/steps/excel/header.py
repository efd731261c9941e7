"""Noticing that a sheet's header is not where the step expects it. Fields go by position."""

from collections.abc import Iterable, Sequence
from typing import Any

SEARCHED_ROWS = 20


def header_fault(
    rows: Iterable[Sequence[Any]], names: Sequence[str], start_row: int, start_column: int
) -> str | None:
    """`rows` are the sheet's first ones. A header with other words than the fields' is no fault."""
    wanted = {name.lower(): at for at, name in enumerate(names, start_column)}
    for number, row in enumerate(rows):
        titles = [str(cell).strip().lower() for cell in row]
        present = [name for name in wanted if name and name in titles]
        # Where the header belongs, half of the names will do: the other columns may be missing.
        needed = len(wanted) + (number > start_row)
        if number < start_row or len(present) * 2 < needed:
            continue
        if number > start_row:
            return f"row {number + 1} looks like the header; set the start row to {number}"
        for name in present:
            if titles[wanted[name] : wanted[name] + 1] != [name]:
                found, expected = titles.index(name) + 1, wanted[name] + 1
                return f"{name!r} heads column {found}, but is read from column {expected}"
        break
    return None
