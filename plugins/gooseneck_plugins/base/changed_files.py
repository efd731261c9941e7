"""The files that watched work changes: which they are, and flushing them to their device."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from gooseneck import Engine

if TYPE_CHECKING:
    from gooseneck_plugins.base.file_path import FilePath


@dataclass(eq=False)
class ChangedFiles:
    existed: dict["FilePath", bool] = field(default_factory=dict)
    """Each path, and whether it was there before the work."""
    lost: set["FilePath"] = field(default_factory=set)
    """Those that were, and have been removed or overwritten."""

    def flush(self) -> None:
        for path in self.existed:
            # It may be a draft that is gone, or a file that we may write but not read.
            with suppress(FileNotFoundError, PermissionError):
                if path.is_file():
                    path.sync()
        for folder in {path.parent for path in self.existed}:
            _flush_names(folder)


def note_change(engine: Engine, path: "FilePath", *, adds: bool) -> None:
    """Any thread may write for any work, so all the work under way takes the file as its own."""
    for files in list(engine.state.get(ChangedFiles, {}).values()):
        if path not in files.existed:
            files.existed[path] = path.exists()
        if files.existed[path] and not adds:
            files.lost.add(path)


@contextmanager
def gathering(engine: Engine, work: object, outer: object) -> Iterator[ChangedFiles]:
    """The outer work is recorded in its parts, and need not gather their files."""
    under_way: dict[int, ChangedFiles] = engine.state.setdefault(ChangedFiles, {})
    under_way.pop(id(outer), None)
    files = under_way[id(work)] = ChangedFiles()
    try:
        yield files
    finally:
        under_way.pop(id(work), None)


def _flush_names(folder: "FilePath") -> None:
    # Not every system can open a folder, or flush one.
    with suppress(OSError):
        if local := folder.local:
            descriptor = os.open(local, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)
