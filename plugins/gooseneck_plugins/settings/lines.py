"""The line of every key and item in a TOML or JSON text, which neither parser tells."""

import re
from collections.abc import Callable

from gooseneck.definition import SettingPath

_TOKEN = re.compile(
    r"""
      \#[^\n]*
    | \"\"\"(?:[^\\]|\\.)*?"{3,5} | '''.*?'{3,5}
    | "(?:[^"\\]|\\.)*+" | '[^']*'
    | [][{},=:.] | [^][{},=:.\s"'\#]+
    """,
    re.VERBOSE | re.DOTALL,
)


class LineFinder:
    """Walks a text that is known to be valid. `unquote` gives the name of a quoted key."""

    def __init__(self, text: str, unquote: Callable[[str], str]) -> None:
        self._unquote = unquote
        self._lines: dict[SettingPath, int] = {}
        self._lengths: dict[SettingPath, int] = {}
        self._tokens: list[tuple[str, int]] = []
        line, position = 1, 0
        for match in _TOKEN.finditer(text):
            line += text.count("\n", position, match.start())
            position = match.start()
            if match[0][0] != "#":
                self._tokens.append((match[0], line))
        self._tokens.append(("", 0))
        self._tokens.reverse()

    def in_json(self) -> dict[SettingPath, int]:
        self._value(())
        return self._lines

    def in_toml(self) -> dict[SettingPath, int]:
        table: SettingPath = ()
        while self._tokens[-1][0]:
            if self._skip("["):
                table = self._header()
            else:
                self._pair(table)
        return self._lines

    def _skip(self, token: str) -> bool:
        return self._tokens[-1][0] == token and bool(self._tokens.pop())

    def _header(self) -> SettingPath:
        line = self._tokens[-1][1]
        is_item = self._skip("[")
        path = self._key(())
        self._skip("]")
        if is_item:
            self._skip("]")
            self._lengths[path] = self._lengths.get(path, 0) + 1
            path = (*path, self._lengths[path] - 1)
        self._lines[path] = line
        return path

    def _key(self, path: SettingPath) -> SettingPath:
        while True:
            token, line = self._tokens.pop()
            path = (*path, self._unquote(token) if token[0] in "\"'" else token)
            self._lines.setdefault(path, line)
            if not self._skip("."):
                return path
            if path in self._lengths:
                path = (*path, self._lengths[path] - 1)

    def _pair(self, table: SettingPath) -> None:
        path = self._key(table)
        self._lines[path] = self._tokens.pop()[1]
        self._value(path)

    def _value(self, path: SettingPath) -> None:
        token, line = self._tokens.pop()
        if token == "{":
            while not self._skip("}"):
                self._pair(path)
                self._skip(",")
        elif token == "[":
            position = 0
            while not self._skip("]"):
                self._lines[*path, position] = self._tokens[-1][1]
                self._value((*path, position))
                self._skip(",")
                position += 1
        else:
            # A number or a date is several tokens.
            while self._tokens[-1][1] == line and self._tokens[-1][0] not in ",]}":
                self._tokens.pop()
