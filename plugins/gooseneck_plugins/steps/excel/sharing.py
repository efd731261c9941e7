"""Several writers of one workbook: none undoes another's work."""

from typing import NamedTuple

from gooseneck_plugins.base.file_path import FilePath
from gooseneck_plugins.runners.flow.file_uses import uses_of
from gooseneck_plugins.sdk import GooseneckError, Step


class Claim(NamedTuple):
    """What a step does to a workbook."""

    sheet: str
    keeps_file: bool
    keeps_sheet: bool
    start: object = None
    """The cell that it writes from, unless it appends."""


def claim(step: Step, path: FilePath, new: Claim) -> None:
    """Refuse to wipe what another step or copy of this transformation has written."""
    earlier = uses_of(step, path).parts
    for writer, old in earlier:
        overwrites = not new.keeps_sheet or (new.start is not None and new.start == old.start)
        if not new.keeps_file or (new.sheet.lower() == old.sheet.lower() and overwrites):
            advice = "add to the file, and use another sheet or append"
            raise GooseneckError(f"this would wipe what {writer.subject} wrote to {path}; {advice}")
    earlier.append((step, new))
