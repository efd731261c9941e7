"""The adapter around QuickJS. A script can reach only what is exposed to it here."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import _quickjs

from gooseneck import GooseneckError, Location
from gooseneck.errors import as_error

MEMORY_LIMIT = 512 * 2**20

_FRAME = re.compile(r"<input>:(\d+)")
# Every source is "<input>" to QuickJS, so users' code is told from ours by its line numbers.
_FIRST_USER_LINE = 5000


class Script(NamedTuple):
    """A piece of JavaScript, and where its first line stands if a user wrote it."""

    text: str
    location: Location | None = None


class ScriptError(GooseneckError):
    """A script threw, or is not valid JavaScript."""


class Sandbox:
    def __init__(self, *libraries: str) -> None:
        """`libraries` name `.js` files of this package."""
        self._context = _quickjs.Context()
        self._context.set_memory_limit(MEMORY_LIMIT)
        self._scripts: Sequence[Script] = ()
        self._host_error: Exception | None = None
        for library in libraries:
            self._context.eval(_library(library))

    def expose(self, name: str, function: Callable[..., Any]) -> None:
        """Make a function callable as `__name`. It takes and gives texts, floats and None."""

        def call(*arguments: Any) -> Any:
            try:
                return function(*arguments)
            except Exception as error:
                self._host_error = error
                raise

        self._context.add_callable(f"__{name}", call)

    def evaluate(self, *scripts: Script) -> Any:
        """Run scripts as one program, each on lines of its own, and return its last value."""
        self._scripts = scripts
        program = "\n" * (_FIRST_USER_LINE - 1) + "\n".join(script.text for script in scripts)
        return self.call(self._context.eval, program)

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Call a function that the last program gave."""
        self._host_error = None
        try:
            return function(*arguments)
        except _quickjs.JSException as thrown:
            message, _, stack = str(thrown).partition("\n")
            if self._host_error and "Python call failed" in message:
                message = as_error(self._host_error).message
            raise ScriptError(message, self._locate(stack)) from None

    def _locate(self, stack: str) -> Location:
        for frame in _FRAME.finditer(stack):
            line = int(frame[1]) - _FIRST_USER_LINE
            for text, location in self._scripts:
                if 0 <= line <= text.count("\n") and location:
                    return location._replace(line=location.line and location.line + line)
                line -= text.count("\n") + 1
        return Location()


@cache
def _library(name: str) -> str:
    return Path(__file__).with_name(f"{name}.js").read_text(encoding="utf-8")
