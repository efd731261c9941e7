"""What a row or an entry really did, for a journal to record. Unwatched, it costs one look-up."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TYPE_CHECKING

from gooseneck import Effect, Engine, GooseneckError
from gooseneck.effects import strongest

if TYPE_CHECKING:
    from gooseneck_plugins.base.file_path import FilePath


@dataclass
class Work:
    effect: Effect = "pure"
    """The strongest of its nodes, of its children's, and of what their scripts asked for."""
    hid_failure: bool = False
    """Whether something failed that its result does not show."""
    reads_unseen: bool = False
    """Whether a program or a worker got its variables, and may have read any."""
    has_script: bool = False
    """A script may write on one day and not on another."""
    may_write: bool = True

    def add(self, other: "Work") -> None:
        self.effect = strongest(self.effect, other.effect)
        self.hid_failure |= other.hid_failure
        self.reads_unseen |= other.reads_unseen
        self.has_script |= other.has_script


_watched: ContextVar[Work | None] = ContextVar("watched", default=None)


def watched_work() -> Work | None:
    return _watched.get()


def note_work(work: Work) -> None:
    """Call it before a write, which it may refuse."""
    if watched := _watched.get():
        watched.add(work)
        if work.effect == "writes" and not watched.may_write:
            raise GooseneckError("this would write before work that is done, and did not then")


def note_change(engine: Engine, path: "FilePath") -> None:
    """Any thread may write for any work, so all the work under way takes the file as its own."""
    for changed in list(engine.state.get(note_change, {}).values()):
        changed.add(path)


@contextmanager
def watching(engine: Engine, *, may_write: bool = True) -> Iterator[Work]:
    """Learn what the block does. When it ends, the files that it changed are on their device."""
    work = Work(may_write=may_write)
    under_way: dict[int, set[FilePath]] = engine.state.setdefault(note_change, {})
    # Work that holds watched work is recorded in those parts, and need not gather their files.
    under_way.pop(id(_watched.get()), None)
    changed = under_way[id(work)] = set()
    token = _watched.set(work)
    try:
        yield work
    finally:
        _watched.reset(token)
        under_way.pop(id(work), None)
    for path in changed:
        # It may be a draft that is gone, or a file that we may write but not read.
        with suppress(FileNotFoundError, PermissionError):
            if path.is_file():
                path.sync()
    for folder in {path.parent for path in changed}:
        _sync_names(folder)


def _sync_names(folder: "FilePath") -> None:
    # Not every system can open a folder, or flush one.
    with suppress(OSError):
        if local := folder.local:
            descriptor = os.open(local, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)
