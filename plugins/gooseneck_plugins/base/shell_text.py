"""Reading a shell script just far enough to tell which `${NAME}`s it would take as empty."""

import os
import re

_SHELL = re.compile(r"(?!#!)|#!\S*(?:/|/env\s+)(?:ba|da|k|z|a)?sh\b")
_INERT = re.compile(
    r"""(?P<kept>"(?:\\.|[^"\\])*" | \$\{\# | (?<!<)<<-?\s*(?P<open>\w+).*?^\s*(?P=open)$)
      | <<-?\s*(?P<quote>['"\\])(?P<end>\w+)(?:(?P=quote))?.*?^\s*(?P=end)$
      | \\. | '[^']*' | (?<![^\s;&|(])\#[^\n]*""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_COMMAND = r"(?:^|[;&|(){]|\b(?:then|do|else|if|while|until)\b)\s*"
_SETS_ANY = re.compile(
    _COMMAND + r"(?:(?:\.|source|eval)\s|(?:export|declare)\s+(?:-\w+\s+)?\"?[$`])", re.MULTILINE
)
_OWN = re.compile(
    r"BASH\w*|DIRSTACK|EPOCH\w+|E?UID|FUNCNAME|GROUPS|HOST(NAME|TYPE)|IFS|LINENO|MACHTYPE|OLDPWD"
    r"|OPT(ARG|IND)|OSTYPE|PATH|PIPESTATUS|PPID|PS\d|PWD|S?RANDOM|REPLY|SECONDS|SH(ELL|LVL)|_"
)
_SETS_OR_TESTS = r"""
      (?:COMMAND(?:\w+=\S*[ \t]+)*|\b(?:local|declare|typeset|export|readonly|let)\b[^;&|\n]*\s"?)
        NAME(?:\[[^]\n]*\])?\+?=(?!VALUE(?![^\s;]))
    | \b(?:for|select|getopts\s+\S+|printf\s+-v)\s+NAME\b
    | \b(?:read|mapfile|readarray|local|declare|typeset|let|unset)\b[^;&|\n]*\sNAME(?![\w=])
    | \(\([^)]*(?<![\w{])NAME\b
    | \$\{NAME:?[-=+?]
    | \s-[zn]\s+VALUE | \s-v\s+NAME\s*\] | \bcase\s+VALUE\s
    | (?:\[|\btest|!|&&|\|\||\s-[ao])\s+"?[xX]?VALUE[xX]?"?\s+(?:[=!]|-(?:eq|ne|[lg][te])\b|\])
    | \s[=!]?=\s+"?[xX]?VALUE\s+\]"""


def shell_code(script: str) -> str:
    """The parts in which the shell expands `${NAME}`; nothing of another language's script."""
    if not _SHELL.match(script):
        return ""
    return _INERT.sub(lambda part: (part["kept"] or " ").replace("\\$", ""), script)


def provides(code: str, name: str) -> bool:
    """Whether a script sets a name, tests its value, or has it in its environment."""
    pattern = _SETS_OR_TESTS.replace("COMMAND", _COMMAND).replace("VALUE", r'"?\$\{?NAME\b\}?"?')
    own = re.search(pattern.replace("NAME", re.escape(name)), code, re.VERBOSE | re.MULTILINE)
    return bool(own or name in os.environ or _OWN.fullmatch(name) or _SETS_ANY.search(code))
