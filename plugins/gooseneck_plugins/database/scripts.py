"""Reading users' SQL just far enough to find its statements and its question marks."""

import re
from functools import cache

from gooseneck_plugins.database.dialects import Dialect

_STANDARD = r"""'[^']*'|"[^"]*\""""
_QUOTED = {
    "mysql": r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`[^`]*`""",
    "postgresql": rf"(?<![\w$])[eE]'(?:[^'\\]|\\.|'')*'|{_STANDARD}",
    "mssql": rf"{_STANDARD}|\[[^\]]*\]",
    "sqlite": rf"{_STANDARD}|`[^`]*`|\[[^\]]*\]",
}
_DOLLAR_QUOTED = r"(?<![\w$])\$(?P<tag>(?:[^\W\d]\w*)?)\$.*?\$(?P=tag)\$"
_NESTED_COMMENT = r"/\*(?:/\*(?:(?!/\*).)*?\*/|.)*?\*/"
_LINE_COMMENTS = {"mysql": r"#|--(?=\s)|(?<![^\s;])--"}
_WORD = re.compile(r"[\s(]*(\w*)")


@cache
def _tokens(dialect: str, bodies: bool) -> re.Pattern[str]:
    quoted = _QUOTED.get(dialect, _STANDARD) + r"|/\*[+!].*?\*/"
    line, block = _LINE_COMMENTS.get(dialect, "--"), r"/\*.*?\*/"
    if bodies and dialect == "postgresql":
        quoted, block = f"{quoted}|{_DOLLAR_QUOTED}", _NESTED_COMMENT
    comment = rf"(?:{line})[^\r\n]*|{block}"
    return re.compile(rf"{quoted}|(?P<comment>{comment})|\?\?|[;?]", re.DOTALL)


def _split(sql: str, dialect: Dialect, mark: str, *, bodies: bool = True) -> list[str]:
    """The text between marks that stand outside quotes, less its comments. Hints stay."""
    pieces: list[list[str]] = [[]]
    position = 0
    for token in _tokens(dialect.name, bodies).finditer(sql):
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


def statements_of(script: str, dialect: Dialect, *, bodies: bool = False) -> list[str]:
    """Like Kettle, this splits inside a `$$` body too, unless `bodies` is set."""
    return [sql for piece in _split(script, dialect, ";", bodies=bodies) if (sql := piece.strip())]


def without_comments(sql: str, dialect: Dialect) -> str:
    return _split(sql, dialect, "")[0].strip()


def around_marks(sql: str, dialect: Dialect) -> list[str]:
    """The text around each parameter. `??` is a plain question mark."""
    return _split(sql, dialect, "?")


def verb_of(sql: str) -> str:
    """The first word of a statement that has no comments, in upper case."""
    word = _WORD.match(sql)
    return word[1].upper() if word else ""


def literal(text: str, dialect: Dialect) -> str:
    """Text as a string in SQL."""
    quoted = "'" + text.replace("'", "''") + "'"
    if dialect.name == "mysql":
        return quoted.replace("\\", "\\\\")
    return "E" + quoted.replace("\\", "\\\\") if dialect.name == "postgresql" else quoted
