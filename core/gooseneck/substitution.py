"""Expanding `%%NAME%%`, `${NAME}` and `$[hex]`, in that order and once each."""

import re
from collections.abc import Callable

from gooseneck.errors import GooseneckError

NESTING_LIMIT = 51
LENGTH_LIMIT = 16_000_000

Lookup = Callable[[str], str | None]
Reporter = Callable[[str, str | None, tuple[str, ...]], None]
"""Gets a name, its expansion (None if it stayed literal) and the names it was reached through."""

_PASSES = (
    ("%%", re.compile(r"%%(.*?)%%|%%.*", re.DOTALL)),
    ("${", re.compile(r"\$\{([^}]*)\}|\$\{.*", re.DOTALL)),
)
_HEX = re.compile(r"\$\[([^\]]+)\]|\$\[.*", re.DOTALL)
_HEX_CODE = re.compile(r"[0-9a-fA-F]{1,4}")


class SubstitutionError(GooseneckError):
    """References form a cycle, or expand past a limit."""


def has_markers(text: str) -> bool:
    """Whether substitution could change this text."""
    return "${" in text or "%%" in text or "$[" in text


def references(text: str) -> list[str]:
    """The names that a text refers to directly."""
    return [name for _, pattern in _PASSES for name in pattern.findall(text) if name]


def substitute(text: str, lookup: Lookup, report: Reporter | None = None) -> str:
    """Expand a text. Undefined references stay as they were written."""
    for opener, pattern in _PASSES:
        if opener in text:
            text = _Pass(opener, pattern, lookup, report).expand(text, ())
    return decode_hex(text)


def decode_hex(text: str) -> str:
    """Turn `$[41,42]` into `AB`. An empty `$[]` ends the decoding."""
    return _HEX.sub(_characters, text) if "$[" in text else text


def _characters(match: re.Match[str]) -> str:
    if match[1] is None:
        return match[0]
    codes = (code.strip() for code in match[1].split(","))
    return "".join(chr(int(code, 16)) if _HEX_CODE.fullmatch(code) else " " for code in codes)


class _Pass:
    """One syntax, expanded to any depth. Each name is expanded once, however often it is used."""

    __slots__ = ("expansions", "lookup", "opener", "pattern", "report")

    def __init__(
        self, opener: str, pattern: re.Pattern[str], lookup: Lookup, report: Reporter | None
    ) -> None:
        self.opener = opener
        self.pattern = pattern
        self.lookup = lookup
        self.report = report
        self.expansions: dict[str, str] = {}

    def expand(self, text: str, via: tuple[str, ...]) -> str:
        pieces: list[str] = []
        length = end = 0
        for match in self.pattern.finditer(text):
            name = match[1]
            if name is None:
                break
            value = self.lookup(name)
            if value is None or value == text:
                if self.report:
                    self.report(name, None, via)
                if value is None:
                    continue
                return text
            expansion = self.expansion_of(name, value, via)
            length += len(expansion)
            if length > LENGTH_LIMIT:
                raise SubstitutionError(
                    f"variable {(*via, name)[0]} expands to more than {LENGTH_LIMIT:,} characters"
                )
            pieces += (text[end : match.start()], expansion)
            end = match.end()
        return "".join(pieces) + text[end:]

    def expansion_of(self, name: str, value: str, via: tuple[str, ...]) -> str:
        if name not in self.expansions:
            if self.opener in value:
                if len(via) >= NESTING_LIMIT:
                    raise SubstitutionError(_too_deep((*via, name)))
                value = self.expand(value, (*via, name))
            self.expansions[name] = value
            if self.report:
                self.report(name, value, via)
        return self.expansions[name]


def _too_deep(chain: tuple[str, ...]) -> str:
    for position, name in enumerate(chain):
        if name in chain[:position]:
            cycle = chain[chain.index(name) : position + 1]
            return f"variables refer to each other in a cycle: {' -> '.join(cycle)}"
    return f"variable {chain[0]} nests references more than {NESTING_LIMIT} deep"
