"""Reading a shell script just far enough to tell which `${NAME}`s it would take as empty."""

import os
import re

_SHELL = re.compile(r"(?!#!)|#!\S*(?:/|/env\s+)(?:ba|da|k|z|a)?sh\b")
_INERT = re.compile(
    r"""(?P<kept>"(?:\\.|[^"\\])*"|\$\{\#)
      | <<-?\s*(?P<quote>['"\\])(?P<end>\w+)(?:(?P=quote))?.*?^\s*(?P=end)$
      | \\. | '[^']*' | (?<![^\s;&|(])\#[^\n]*""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_SETS_ANY = re.compile(r"(?:^|[;&|({]|\b(?:then|do|else))\s*(?:\.|source|eval)\s", re.MULTILINE)
_OWN = re.compile(
    r"BASH\w*|DIRSTACK|EPOCH\w+|E?UID|FUNCNAME|GROUPS|HOST(NAME|TYPE)|IFS|LINENO|MACHTYPE|OLDPWD"
    r"|OPT(ARG|IND)|OSTYPE|PATH|PIPESTATUS|PPID|PS\d|PWD|S?RANDOM|REPLY|SECONDS|SH(ELL|LVL)|_"
)
_SETS_OR_TESTS = r"""
      (?<![\w${])NAME(?:\[[^]\n]*\])?\+?=
    | \b(?:for|select|getopts\s+\S+|printf\s+-v)\s+NAME\b
    | \b(?:read|mapfile|readarray|local|declare|typeset|export|let|unset)\b[^;&|\n]*\sNAME\b
    | \(\([^)]*(?<![\w{])NAME\b
    | \$\{NAME:?[-=+?]
    | (?:\[|\btest|\bcase)\s[^;\]\n]*(?:\$\{NAME\}|\$NAME\b|-v\s+NAME\b)"""


def shell_code(script: str) -> str:
    """The parts in which the shell expands `${NAME}`; nothing of another language's script."""
    if not _SHELL.match(script):
        return ""
    return _INERT.sub(lambda part: (part["kept"] or " ").replace("\\$", ""), script)


def provides(code: str, name: str) -> bool:
    """Whether a script sets a name, tests it, or has it in its environment."""
    own = re.search(_SETS_OR_TESTS.replace("NAME", re.escape(name)), code, re.VERBOSE)
    return bool(own or name in os.environ or _OWN.fullmatch(name) or _SETS_ANY.search(code))
