"""Which of Rhino's ways a script needs. They slow the engine down, so its text has to ask."""

import re
from collections.abc import Iterator
from functools import lru_cache

from gooseneck_plugins.base.scripts import code_of
from gooseneck_plugins.javascript.dialect import closing
from gooseneck_plugins.javascript.patterns import WORD_ESCAPE

_SIGNS = {
    "lastMatch": r"\bRegExp\s*(?:\[|\.\s*(?:\$|last|leftContext|rightContext))",
    "words": r"\bRegExp\s*\(",
    "collation": r"\blocaleCompare\b",
    "casing": r"\btoLocale(?:Lower|Upper)Case\b",
    "generics": r"(?<![\w$.])(?:String|Array)\.(?!prototype|from|isArray|of\b)[a-z]",
    "boxes": r"\.(?:int|long|double|boolean)Value\b",
    "sources": r"\b(?:toSource|uneval)\b",
    "tens": r"\btoFixed\s*\(\s*-",
    "commas": r"\bJSON\.parse\b",
}
_SEARCH = re.compile(r"\.\s*(replace|match|search)\s*(\()\s*")


@lru_cache(maxsize=64)
def shims_for(script: str) -> list[str]:
    """By their names in `lib/shims.js`."""
    code = code_of(script)
    names = [name for name, sign in _SIGNS.items() if re.search(sign, code)]
    names += ["words"] * bool(WORD_ESCAPE.search(script))
    return list(dict.fromkeys((*names, *_searches(script, code))))


def _searches(script: str, code: str) -> Iterator[str]:
    for found in _SEARCH.finditer(code):
        end = closing(code, found.start(2))
        count = _argument_count(code[found.end() : end])
        if found[1] == "replace":
            if count > 2 or "$+" in script[found.end() : end]:
                yield "replacing"
        elif count > 1 or not script.startswith("/", found.end()):
            yield "searching"


def _argument_count(arguments: str) -> int:
    depth, count = 0, 1
    for character in arguments:
        depth += (character in "([{") - (character in ")]}")
        count += character == "," and not depth
    return count
