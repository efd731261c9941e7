"""Reading the filters of a JSON path, such as `(@.price < 10 && !@.sold)`."""

import re
from collections.abc import Callable
from typing import Any, Protocol

from gooseneck_plugins.base.java_regex import compile_java
from gooseneck_plugins.sdk import GooseneckError
from gooseneck_plugins.steps.json.comparisons import COMPARISONS, MismatchError
from gooseneck_plugins.steps.json.text import read_json

Test = Callable[[Any, Any], bool]
"""Of an item and the whole document."""

QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""

_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)")
_ESCAPED = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t"}
_OR, _AND, _NOT = re.compile(r"\s*\|\|"), re.compile(r"\s*&&"), re.compile(r"\s*!")
_OPEN, _CLOSE = re.compile(r"\s*\("), re.compile(r"\s*\)")
_OPERATOR = re.compile(r"\s*([<>=!~]+|[A-Za-z]+)")
_PATH = re.compile(r"\s*(?=[@$])")
_TEXT = re.compile(rf"\s*({QUOTED})")
_PATTERN = re.compile(r"\s*/((?:[^/\\]|\\.)*)/([a-zA-Z]*)")
_SCALAR = re.compile(r"\s*(true|false|null|-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)")
_BRACKET = re.compile(r"\s*(?=[\[{])")
_PIECE = re.compile(rf"{QUOTED}|.", re.DOTALL)


class Reader:
    """A place in a path's text."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0

    @property
    def rest(self) -> str:
        return self.text[self.at :]

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.at):
            self.at = found.end()
        return found

    def fault(self) -> GooseneckError:
        rest = self.rest.strip()
        return GooseneckError(f"it is not understood from {rest!r} on" if rest else "it ends early")


class Operand(Protocol):
    def value(self, item: Any, root: Any) -> Any: ...

    def exists(self, item: Any, root: Any) -> bool: ...


def unquoted(text: str) -> str:
    def character(escape: re.Match[str]) -> str:
        code = escape[1]
        return chr(int(code[1:], 16)) if code[1:] else _ESCAPED.get(code, code)

    return _ESCAPE.sub(character, text[1:-1])


def read_filter(reader: Reader, read_path: Callable[[], Operand]) -> Test:
    """A comparison that makes no sense for an item leaves that item out, whatever stands around."""
    test = _Filter(reader, read_path).term()

    def accepts(item: Any, root: Any) -> bool:
        try:
            return test(item, root)
        except MismatchError:
            return False

    return accepts


class _Filter:
    def __init__(self, reader: Reader, read_path: Callable[[], Operand]) -> None:
        self._reader = reader
        self._read_path = read_path

    def term(self) -> Test:
        reader = self._reader
        if reader.take(_NOT):
            negated = self.term()
            return lambda item, root: not negated(item, root)
        if not reader.take(_OPEN):
            return self._comparison()
        test = self._joined(_OR, any, lambda: self._joined(_AND, all, self.term))
        if not reader.take(_CLOSE):
            raise reader.fault()
        return test

    def _joined(self, sign: re.Pattern[str], join: Any, read: Callable[[], Test]) -> Test:
        tests = [read()]
        while self._reader.take(sign):
            tests.append(read())
        if len(tests) == 1:
            return tests[0]
        return lambda item, root: join(test(item, root) for test in tests)

    def _comparison(self) -> Test:
        left, exists = self._operand()
        operator = self._reader.take(_OPERATOR)
        if operator is None:
            if exists is None:
                raise self._reader.fault()
            return exists
        compare = COMPARISONS.get(operator[1].lower())
        if compare is None:
            raise GooseneckError(f"the operator {operator[1]!r} is not supported")
        right, _ = self._operand()
        return lambda item, root: compare(left(item, root), right(item, root))

    def _operand(self) -> tuple[Callable[[Any, Any], Any], Test | None]:
        """How to get its value; and, for a path, whether it leads anywhere."""
        if self._reader.take(_PATH):
            path = self._read_path()
            return path.value, path.exists
        literal = self._literal()
        return lambda *_: literal, None

    def _literal(self) -> Any:
        reader = self._reader
        if found := reader.take(_TEXT):
            return unquoted(found[1])
        if found := reader.take(_PATTERN):
            return compile_java(found[1], re.sub("[^dixmsuU]", "", found[2]))
        if found := reader.take(_SCALAR):
            return read_json(found[1])
        if reader.take(_BRACKET):
            start, depth = reader.at, 0
            while piece := reader.take(_PIECE):
                depth += (piece[0] in ("[", "{")) - (piece[0] in ("]", "}"))
                if not depth:
                    break
            try:
                return read_json(reader.text[start : reader.at])
            except ValueError:
                reader.at = start
        raise reader.fault()
