"""Which spaces a write reaches."""

from enum import StrEnum
from typing import NamedTuple

from gooseneck.variables import Space


class Scope(StrEnum):
    LOCAL = "local"
    PARENT = "parent"
    GRAND_PARENT = "grand-parent"
    ROOT = "root"
    JVM = "jvm"


_LEVELS = {Scope.LOCAL: 0, Scope.PARENT: 1, Scope.GRAND_PARENT: 2}


class Reach(NamedTuple):
    spaces: list[Space]
    complete: bool
    """False if the scope names a parent or grand-parent that does not exist."""


def reach(start: Space, scope: Scope, globals_: Space, *, jobs_only: bool = True) -> Reach:
    """The spaces that a write from `start` lands in, innermost first.

    `start` is a step's space, or the space of an entry's job. Every space on the way is written.
    With `jobs_only` a level is a job, and enclosing transformations are passed for free. Without
    it, every space above the step's own transformation is a level.
    """
    spaces: list[Space] = []
    space: Space | None = start
    while space is not None and space.kind != "job":
        spaces.append(space)
        is_own_transformation = space.kind == "transformation"
        space = _above(space, jobs_only)
        if is_own_transformation and not jobs_only:
            break

    wanted = _LEVELS.get(scope)
    levels = 0
    while space is not None and levels != wanted:
        spaces.append(space)
        levels += 1
        space = _above(space, jobs_only)

    if scope is Scope.JVM:
        spaces.append(globals_)
    return Reach(spaces or [start], wanted in (None, levels))


def _above(space: Space, jobs_only: bool) -> Space | None:
    return space.parent if jobs_only or space.linked else None
