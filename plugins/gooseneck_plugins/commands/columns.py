"""Plain columns, which stay whole in a pipe."""

from collections.abc import Sequence

_WIDEST = 48


def aligned(rows: Sequence[Sequence[str]]) -> str:
    """A cell that is much wider than the others pushes only its own row out."""
    widths = [
        max((len(cell) for cell in column if len(cell) <= _WIDEST), default=0)
        for column in zip(*rows, strict=True)
    ]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
