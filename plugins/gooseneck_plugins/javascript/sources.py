"""Users' scripts, and finding the place of an error in them."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from gooseneck import GooseneckError, Location
from gooseneck_plugins.javascript.dialect import as_written, translate

_FRAME = re.compile(r"<input>:(\d+)")
# Every source is "<input>" to QuickJS, so each script gets line numbers of its own.
_FIRST_USER_LINE = 1000


class Script(NamedTuple):
    text: str
    location: Location
    name: str = ""


class Sources:
    def __init__(self) -> None:
        self._first_lines: dict[Script, int] = {}
        self._free_line = _FIRST_USER_LINE

    def add(self, script: Script) -> str:
        """The script's code, to follow a prologue of one line."""
        if script not in self._first_lines:
            self._first_lines[script] = self._free_line
            self._free_line += script.text.count("\n") + 2
        return "\n" * (self._first_lines[script] - 1) + translate(script.text) + "\n"

    def locate(self, error: GooseneckError, stack: str) -> GooseneckError:
        """Point an error at the innermost line of a stack trace that a user wrote."""
        place = self._place(stack)
        return point_at(error, *place) if place else error

    def line_of(self, stack: str) -> int:
        place = self._place(stack)
        return place[1] + 1 if place else 0

    def calls(self, method: str) -> bool:
        return any(f".{method}(" in script.text for script in self._first_lines)

    def as_written(self, function: str) -> str:
        """A function's code, without what was changed to run it."""
        written = (as_written(script.text, function) for script in self._first_lines)
        return next(filter(None, written), function)

    def _place(self, stack: str) -> tuple[Script, int] | None:
        for frame in _FRAME.finditer(stack):
            for script, first in self._first_lines.items():
                last = script.text.count("\n")
                if 0 <= (offset := int(frame[1]) - first) <= last + 1:
                    return script, min(offset, last)
        return None


def point_at(error: GooseneckError, script: Script, offset: int) -> GooseneckError:
    name = repr(script.name) if script.name else "the script"
    error.message += f" (line {offset + 1} of {name})"
    location = script.location
    if location.line and not _is_on_one_line(location):
        location = location._replace(line=location.line + offset)
    return error.at(location)


@lru_cache(maxsize=64)
def _is_on_one_line(location: Location) -> bool:
    """Some versions of Kettle save a script's line ends as character references."""
    with suppress(OSError, IndexError):
        if location.file and location.line:
            line = location.file.read_bytes().split(b"\n")[location.line - 1].lower()
            return b"&#xa;" in line or b"&#10;" in line
    return False
