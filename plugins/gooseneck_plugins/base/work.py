"""What a row or an entry really did, for a journal to record. Unwatched, it costs one look-up."""

import posixpath
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from gooseneck import Effect, Engine, GooseneckError
from gooseneck.effects import strongest
from gooseneck_plugins.base.changed_files import gathering

ANYTHING = "*"
"""Stands for what a program or a stored procedure may have read or changed."""


@dataclass
class Work:
    effect: Effect = "pure"
    """The strongest of its nodes, of its children's, and of what their scripts asked for."""
    hid_failure: bool = False
    """Whether something failed that its result does not show."""
    has_script: bool = False
    """Whether it has a script that may write, on one day and not on another."""
    has_doubt: bool = False
    """Whether it has a SELECT that calls a function which is not known to be harmless."""
    reads_row: bool = False
    """Whether it looked at the row of its loop, and not only at its parameters."""
    variables: set[str] = field(default_factory=set)
    """Those that it read out of this engine's sight, in a worker or a program."""
    changed: set[str] = field(default_factory=set)
    """Tables, and files with their folders."""
    undid: set[str] = field(default_factory=set)
    """The tables and files that it did more than add to."""
    is_repeat: bool = False
    """Whether it is run again before work that is done, so that it must not write."""

    def add(self, other: "Work") -> None:
        self.effect = strongest(self.effect, other.effect)
        self.hid_failure |= other.hid_failure
        self.has_script |= other.has_script
        self.has_doubt |= other.has_doubt
        self.reads_row |= other.reads_row
        self.variables |= other.variables
        self.changed |= other.changed
        self.undid |= other.undid

    def note_change(self, thing: str, *, adds: bool) -> None:
        self.changed.add(thing)
        if not adds:
            self.undid.add(thing)


_watched: ContextVar[Work | None] = ContextVar("watched", default=None)


def watched_work() -> Work | None:
    return _watched.get()


def note_work(work: Work) -> None:
    """Call it before a write, which it may refuse."""
    if watched := _watched.get():
        watched.add(work)
        if work.effect == "writes" and watched.is_repeat:
            raise GooseneckError("this would write before work that is done, and did not then")


def is_in_doubt() -> bool:
    """Whether only a read-only session can keep the work under way from writing."""
    work = _watched.get()
    return work is not None and work.is_repeat and work.has_doubt


@contextmanager
def watching(engine: Engine, *, is_repeat: bool = False) -> Iterator[Work]:
    """Learn what the block does. When it ends, the files that it changed are on their device."""
    work = Work(is_repeat=is_repeat)
    with gathering(engine, work, _watched.get()) as files:
        token = _watched.set(work)
        try:
            yield work
        finally:
            _watched.reset(token)
    files.flush()
    for path in files.existed:
        work.note_change(posixpath.normpath(path.url), adds=path not in files.lost)
    for folder in {path.parent for path in files.existed}:
        work.changed.update(posixpath.normpath(one.url) for one in (folder, *folder.parents))
