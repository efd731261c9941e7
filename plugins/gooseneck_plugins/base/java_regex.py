"""Java's regular expressions and replacement strings, on the `regex` engine."""

import re
from collections.abc import Callable
from functools import lru_cache

import regex

from gooseneck import GooseneckError

Pattern = regex.Pattern[str]

REPEAT_LIMIT = 100_000

_LINE_ENDS = r"\n\r\x85\u2028\u2029"
_ASCII_SETS = {"d": "0-9", "w": "a-zA-Z0-9_", "s": r" \t\n\x0b\f\r"}
_SPACE_SETS = {"h": r"\t\p{Zs}\u180e", "v": r"\x0b\f" + _LINE_ENDS}
_POSIX_SETS = {
    "Lower": "a-z",
    "Upper": "A-Z",
    "Alpha": "a-zA-Z",
    "Digit": "0-9",
    "Alnum": "a-zA-Z0-9",
    "Punct": r"!-/:-@\[-`{-~",
    "Graph": "!-~",
    "Print": " -~",
    "Blank": r" \t",
    "Cntrl": r"\x00-\x1f\x7f",
    "XDigit": "0-9a-fA-F",
    "Space": _ASCII_SETS["s"],
}
_JAVA_SETS = {
    "javaLowerCase": r"\p{Lowercase}",
    "javaUpperCase": r"\p{Uppercase}",
    "javaLetter": r"\p{L}",
    "javaAlphabetic": r"\p{Alphabetic}",
    "javaDigit": r"\p{Nd}",
    "javaLetterOrDigit": r"\p{L}\p{Nd}",
    "javaSpaceChar": r"\p{Z}",
    "javaWhitespace": r"\t-\r\x1c-\x1f[\p{Z}--[\xa0\u2007\u202f]]",
    "javaISOControl": r"\p{Cc}",
}
_SET_SYNTAX = {"]": "]", "-": "-", "&&": "&&", "--": r"-\x2d"}
_CONTROLS = {"t": "\t", "n": "\n", "r": "\r", "f": "\f", "a": "\a", "e": "\x1b"}

_ESCAPE = r"""
    \\Q(?P<quoted>.*?)(?:\\E|\Z)
  | \\u(?P<high>[dD][89abAB]\w\w)\\u(?P<low>[dD][c-fC-F]\w\w)
  | \\(?P<hex>u\w{4}|x\{\w+\}|x\w\w)
  | \\0(?P<octal>[0-3][0-7]{2}|[0-7]{1,2})
  | \\c(?P<control>.)
  | \\(?P<property>[pP](?:\{[^}]*\}|\w))
  | \\k<(?P<named>\w+)>
  | \\(?P<escape>.)
"""
_OPEN_SET = r"| (?P<open_set>\[\^?[]-]?)"
_IN_SET = re.compile(_ESCAPE + _OPEN_SET + "| && | -- | .", re.VERBOSE | re.DOTALL)
_OUTSIDE = re.compile(
    _ESCAPE
    + _OPEN_SET
    + r"""
  | \(\?(?P<flags>[idmsuxU]*(?:-[idmsuxU]*)?[:)])
  | (?P<group>\((?:\?(?:[=!>]|<[=!]|<[a-zA-Z][a-zA-Z0-9]*>)|(?![?*])))
  | (?P<repeat>\{\d+(?:,\d*)?\}|[*+?|])
  | .""",
    re.VERBOSE | re.DOTALL,
)
_REFERENCE = re.compile(r"\\(.)|\$(\d+)|\$\{([a-zA-Z][a-zA-Z0-9]*)\}|([\\$])", re.DOTALL)


@lru_cache(maxsize=512)
def compile_java(pattern: str, flags: str = "") -> Pattern:
    """Compile a pattern. `flags` are Java's inline letters, such as "is".

    Java's `matches` is then `fullmatch`, `find` is `search`, and `replaceAll` is `replacer`.
    """
    try:
        translated = _Translation().of(f"(?{flags}){pattern}" if flags else pattern)
        return regex.compile(translated, regex.VERSION1)
    except (regex.error, ValueError, OverflowError, RecursionError) as error:
        reason = getattr(error, "msg", error)
        raise GooseneckError(f"{pattern!r} is not a regular expression: {reason}") from None


@lru_cache(maxsize=512)
def replacer(pattern: Pattern) -> Callable[..., str]:
    """A pattern's `sub`, as in Java: after an empty match, no longer one is tried in its place."""
    return regex.compile(f"(?>{pattern.pattern})", regex.VERSION1).sub


def java_replacement(text: str, pattern: Pattern | None = None) -> str:
    """A replacement with `$1` or `${name}` in it, as a template for `sub`.

    Given the pattern, references are checked, and `$12` can mean the twelfth group.
    """
    groups = pattern.groups if pattern else 9

    def translate(found: re.Match[str]) -> str:
        escaped, digits, name, stray = found.groups()
        if escaped:
            return escaped.replace("\\", "\\\\")
        if stray:
            raise GooseneckError(f"the replacement {text!r} needs a backslash before its {stray}")
        if name and (pattern is None or name in pattern.groupindex):
            return rf"\g<{name}>"
        for end in range(len(digits or ""), 0, -1):
            if int(digits[:end]) <= groups:
                return rf"\g<{int(digits[:end])}>{digits[end:]}"
        raise GooseneckError(f"the replacement {text!r} names {found[0]}, which is not a group")

    return _REFERENCE.sub(translate, text)


def _bounded(repeat: str) -> str:
    """The engine lays out every repetition that is required."""
    least = repeat.strip("{}").partition(",")[0]
    if least.isdecimal() and int(least) > REPEAT_LIMIT:
        raise ValueError(f"{repeat} is over the limit of {REPEAT_LIMIT:,} repetitions")
    return repeat


def _coded_character(token: re.Match[str]) -> str:
    if token["low"]:
        return bytes.fromhex(token["high"] + token["low"]).decode("utf-16-be")
    if token["hex"]:
        return chr(int(token["hex"][1:].strip("{}"), 16))
    return chr(int(token["octal"], 8) if token["octal"] else ord(token["control"]) ^ 64)


class _Translation:
    """Spells out whatever the two engines read differently, under the flags that hold there."""

    def __init__(self) -> None:
        self.scopes: list[set[str]] = [set()]
        self.open_sets = 0

    @property
    def flags(self) -> set[str]:
        return self.scopes[-1]

    def of(self, pattern: str) -> str:
        parts, at = [], 0
        while token := (_IN_SET if self.open_sets else _OUTSIDE).match(pattern, at):
            at = token.end()
            if "x" in self.flags and token[0] == "#":
                at = pattern.find("\n", at) + 1 or len(pattern)
            elif "x" not in self.flags or token[0] not in " \t\n\x0b\f\r":
                parts.append(self.token(token))
        return "".join(parts)

    def token(self, token: re.Match[str]) -> str:
        kind = token.lastgroup
        text = token[kind or 0]
        match kind:
            case "quoted":
                return "".join(map(self.literal, text))
            case "low" | "hex" | "octal" | "control":
                return self.literal(_coded_character(token))
            case "property":
                return self.named_set(text[1:].strip("{}"), negated=text[0] == "P")
            case "named":
                return f"(?P={text})"
            case "escape":
                return self.escape(text)
            case "open_set":
                self.open_sets += 1
                return text.replace("]", r"\]").replace("-", r"\x2d")
            case "flags":
                return self.set_flags(text[:-1], opens_group=text[-1] == ":")
            case "group":
                self.scopes.append(self.flags)
                return text
            case "repeat":
                return _bounded(text)
        return self.member(text) if self.open_sets else self.plain(text)

    def literal(self, character: str) -> str:
        folds_ascii = "i" in self.flags and not self.flags & {"u", "U"} and not self.open_sets
        if character.isascii() and character.isalpha():
            # Python would also match the two i's of Turkish.
            return "(?-i:[iI])" if folds_ascii and character in "iI" else character
        spelled = rf"\U{ord(character):08x}"
        return f"(?-i:{spelled})" if folds_ascii and character.isalpha() else spelled

    def member(self, text: str) -> str:
        self.open_sets -= text == "]"
        return _SET_SYNTAX.get(text) or self.literal(text)

    def plain(self, character: str) -> str:
        if character in "({\\":
            raise ValueError(f"a {character} stands where it cannot")
        ends = r"\n" if "d" in self.flags else _LINE_ENDS
        if character == ")":
            self.scopes = self.scopes[:-1] or self.scopes
            return character
        if character == ".":
            return "(?s:.)" if "s" in self.flags else f"[^{ends}]"
        if character == "^":
            return rf"(?<![^{ends}])(?!(?<=\r)\n|\Z)" if "m" in self.flags else r"\A"
        if character == "$":
            return self.line_end(any_line="m" in self.flags)
        return self.literal(character)

    def line_end(self, *, any_line: bool) -> str:
        end = r"\n" if "d" in self.flags else rf"\r\n|(?<!\r)\n|[{_LINE_ENDS[2:]}]"
        return rf"(?={end}|\Z)" if any_line else rf"(?=(?:{end})?\Z)"

    def escape(self, letter: str) -> str:
        sets = _SPACE_SETS if "U" in self.flags else _SPACE_SETS | _ASCII_SETS
        if members := sets.get(letter.lower()):
            return f"[{'^' * letter.isupper()}{members}]"
        if letter in _CONTROLS or not (letter.isascii() and letter.isalnum()):
            return self.literal(_CONTROLS.get(letter, letter))
        if letter in "zZ":
            return r"\Z" if letter == "z" else self.line_end(any_line=False)
        if letter not in "dDwWsSbBAGRX123456789":
            raise ValueError(f"\\{letter} has no meaning")
        return "\\" + letter

    def named_set(self, name: str, *, negated: bool) -> str:
        sets = _JAVA_SETS if "U" in self.flags else _JAVA_SETS | _POSIX_SETS
        members = sets.get(name) or rf"\p{{{name.removeprefix('Is')}}}"
        return f"[{'^' * negated}{members}]"

    def set_flags(self, letters: str, *, opens_group: bool) -> str:
        on, _, off = letters.partition("-")
        flags = (self.flags | set(on)) - set(off)
        self.scopes = [*(self.scopes if opens_group else self.scopes[:-1]), flags]
        return f"(?{'i-f' if 'i' in flags else '-i'}{':' if opens_group else ')'}"
