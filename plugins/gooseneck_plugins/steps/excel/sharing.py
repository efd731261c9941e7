"""Several writers of one workbook: they take turns, and none undoes another's work."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from tempfile import gettempdir
from typing import NamedTuple
from weakref import WeakKeyDictionary

from gooseneck_plugins.base.file_path import FilePath
from gooseneck_plugins.sdk import GooseneckError, Step


class Claim(NamedTuple):
    """What a step does to a workbook."""

    sheet: str
    keeps_file: bool
    keeps_sheet: bool
    start: object = None
    """The cell that it writes from, unless it appends."""


_Claims = dict[FilePath, list[tuple[str, Claim]]]
_BY_FLOW: WeakKeyDictionary[object, _Claims] = WeakKeyDictionary()


def claim(step: Step, path: FilePath, new: Claim) -> None:
    """Refuse to wipe what another step or copy of this transformation has written."""
    earlier = _BY_FLOW.setdefault(step.flow, {}).setdefault(path.resolve(), [])
    for writer, old in earlier:
        overwrites = not new.keeps_sheet or (new.start is not None and new.start == old.start)
        if not new.keeps_file or (new.sheet.lower() == old.sheet.lower() and overwrites):
            advice = "add to the file, and use another sheet or append"
            raise GooseneckError(f"this would wipe what {writer} wrote to {path}; {advice}")
    earlier.append((step.subject, new))


@contextmanager
def turn_at(path: FilePath) -> Iterator[None]:
    """Keeps out other threads and processes. Locking the folder leaves no file behind."""
    with ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            for folder in filter(None, [path.resolve().parent.local, gettempdir()]):
                with suppress(OSError):  # Not every file system locks folders.
                    stack.callback(os.close, handle := os.open(folder, os.O_RDONLY))
                    fcntl.flock(handle, fcntl.LOCK_EX)
                    break
        yield
