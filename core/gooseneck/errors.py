"""Errors that carry their place in the user's files as data."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, Self


class Location(NamedTuple):
    """A place in a user's file, as far as it is known."""

    file: Path | None = None
    line: int | None = None
    node: str | None = None

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part)
        return f"{place} [{self.node}]".lstrip() if self.node else place


NOWHERE = Location()


class GooseneckError(Exception):
    """A failure that is told to the user in one message, never as a traceback."""

    def __init__(self, message: str, location: Location = NOWHERE) -> None:
        super().__init__(message)
        self.message = message
        self.location = location

    def at(self, location: Location) -> Self:
        """Fill in the location, unless a more exact one is already known."""
        if self.location == NOWHERE:
            self.location = location
        return self

    def __str__(self) -> str:
        return self.message if self.location == NOWHERE else f"{self.location}: {self.message}"


class PluginError(GooseneckError):
    """A plugin cannot be loaded, or breaks a contract."""


class LoadError(GooseneckError):
    """A file is missing, or is not a job or transformation."""


class InvalidError(GooseneckError):
    """A setting fails its schema."""


class UnsupportedError(GooseneckError):
    """A type or option that no installed plugin provides."""


class StartError(GooseneckError):
    """A run failed while opening, before it did any work."""


class RefusedError(GooseneckError):
    """A run was not started, for all of these reasons."""

    def __init__(self, problems: Sequence[GooseneckError]) -> None:
        super().__init__("\n".join(map(str, problems)))
        self.problems = problems


def as_error(error: BaseException, location: Location = NOWHERE) -> GooseneckError:
    """Word any exception for the user."""
    if isinstance(error, GooseneckError):
        return error.at(location)
    if isinstance(error, OSError) and error.strerror:
        message = f"{error.strerror}: {error.filename}" if error.filename else error.strerror
    elif isinstance(error, SystemExit):
        message = "a plugin called sys.exit(); it should return, or raise an error"
    elif isinstance(error, MemoryError | RecursionError):
        message = "out of memory" if isinstance(error, MemoryError) else "it nests too deeply"
    else:
        message = f"{type(error).__name__}: {error}"
    worded = GooseneckError(message, location)
    worded.__cause__ = error
    return worded


def near_names(name: str, known: Iterable[str]) -> list[str]:
    """The known names that `name` may be a misspelling of, best first."""
    from difflib import get_close_matches

    spellings = {other.lower(): other for other in known}
    return [spellings[match] for match in get_close_matches(name.lower(), spellings, cutoff=0.7)]


def suggest(name: str, known: Iterable[str]) -> str:
    """Text to end a message about an unknown name with; empty if nothing is near."""
    near = near_names(name, known)
    return f"; did you mean {' or '.join(map(repr, near))}?" if near else ""
