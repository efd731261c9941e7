"""Reading scripts as they are written for Rhino, Kettle's engine."""

import re

from gooseneck_plugins.base.scripts import code_of

_FOR_EACH = re.compile(r"\bfor\s+(each)\s*(\()[\w$\s]+?\s(in)\b")
_THROW = re.compile(r"(?<![\w$.])throw\b(?![ \t]*:)")


def translate(script: str) -> str:
    """Standard JavaScript, with every statement on the line where it was."""
    if "each" not in script and "throw" not in script:
        return script
    code = code_of(script)
    # Only an Error knows where it was thrown, and scripts mostly throw text.
    mark = " __kettle.mark(), __kettle.thrown ="
    edits = [(found.end(), found.end(), mark) for found in _THROW.finditer(code)]
    for found in _FOR_EACH.finditer(code):
        end = _closing(code, found.start(2))
        edits += (*found.span(1), ""), (*found.span(3), "of __kettle.values("), (end, end, ")")
    for start, end, text in sorted(edits, reverse=True):
        script = script[:start] + text + script[end:]
    return script


def _closing(code: str, opening: int) -> int:
    depth = 0
    for at in range(opening, len(code)):
        depth += (code[at] == "(") - (code[at] == ")")
        if not depth:
            return at
    return len(code)
