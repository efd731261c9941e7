"""Reading users' SQL just far enough to find its statements and its question marks."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Literal

Syntax = Literal[
    "backticks",
    "brackets",
    "backslashes",
    "escape-strings",
    "dollar-quotes",
    "nested-comments",
    "hash-comments",
]
"""How a database quotes and comments, beyond the standard.

backticks, brackets: these enclose names too.
backslashes: they escape in every string.
escape-strings: they do so in `E'...'`.
dollar-quotes: `$tag$` encloses a body.
nested-comments: a block comment may hold another.
hash-comments: `#` starts a comment, and `--` does only beside a space.
"""

_STANDARD = r"""'[^']*'|"[^"]*\""""
_QUOTED: dict[Syntax, str] = {
    "backticks": r"`[^`]*`",
    "brackets": r"\[[^\]]*\]",
    "backslashes": r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""",
    "escape-strings": r"(?<![\w$])[eE]'(?:[^'\\]|\\.|'')*'",
    "dollar-quotes": r"(?<![\w$])\$(?P<tag>(?:[^\W\d]\w*)?)\$.*?\$(?P=tag)\$",
}
_NESTED_COMMENT = r"/\*(?:/\*(?:(?!/\*).)*?\*/|.)*?\*/"
_UNKNOWN_TO_KETTLE = "dollar-quotes", "nested-comments"
_WORD = re.compile(r"[\s(]*(\w*)")


@cache
def _tokens(*syntax: Syntax) -> re.Pattern[str]:
    quoted = [*(_QUOTED[one] for one in syntax if one in _QUOTED), _STANDARD]
    line = r"#|--(?=\s)|(?<![^\s;])--" if "hash-comments" in syntax else "--"
    block = _NESTED_COMMENT if "nested-comments" in syntax else r"/\*.*?\*/"
    comment = rf"(?P<hint>/\*[+!].*?\*/)|(?P<comment>(?:{line})[^\r\n]*|{block})"
    return re.compile(rf"(?P<quoted>{'|'.join(quoted)})|{comment}|\?\?|[;?]", re.DOTALL)


def _split(sql: str, syntax: Sequence[Syntax], mark: str) -> list[str]:
    """The text between marks that stand outside quotes, less its comments. Hints stay."""
    pieces: list[list[str]] = [[]]
    position = 0
    for token in _tokens(*syntax).finditer(sql):
        pieces[-1].append(sql[position : token.start()])
        position = token.end()
        if token[0] == mark:
            pieces.append([])
        elif token[0] == "??" and mark == "?":
            pieces[-1].append("?")
        else:
            pieces[-1].append(" " if token["comment"] else token[0])
    pieces[-1].append(sql[position:])
    return ["".join(piece) for piece in pieces]


def statements_of(script: str, syntax: Sequence[Syntax], *, bodies: bool = False) -> list[str]:
    """Like Kettle, this splits inside a `$$` body too, unless `bodies` is set."""
    syntax = [one for one in syntax if bodies or one not in _UNKNOWN_TO_KETTLE]
    return [sql for piece in _split(script, syntax, ";") if (sql := piece.strip())]


def without_comments(sql: str, syntax: Sequence[Syntax]) -> str:
    return _split(sql, syntax, "")[0].strip()


def unquoted(sql: str, syntax: Sequence[Syntax]) -> str:
    """Without comments, and with `_` for each quoted name or string. MySQL runs what hints hold."""

    def plain(token: re.Match[str]) -> str:
        return " _" if token["quoted"] else " " if token["comment"] else token[0]

    return _tokens(*syntax).sub(plain, sql)


def around_marks(sql: str, syntax: Sequence[Syntax]) -> list[str]:
    """The text around each parameter. `??` is a plain question mark."""
    return _split(sql, syntax, "?")


def verb_of(sql: str) -> str:
    """The first word of a statement that has no comments, in upper case."""
    word = _WORD.match(sql)
    return word[1].upper() if word else ""


def literal(text: str, syntax: Sequence[Syntax]) -> str:
    """Text as a string in SQL."""
    quoted = "'" + text.replace("'", "''") + "'"
    if "backslashes" in syntax:
        return quoted.replace("\\", "\\\\")
    return "E" + quoted.replace("\\", "\\\\") if "escape-strings" in syntax else quoted
