"""Reading scripts as they are written for Rhino, Kettle's engine."""

import re
from binascii import crc32
from collections.abc import Iterator
from functools import lru_cache

from gooseneck_plugins.base.scripts import code_of
from gooseneck_plugins.javascript.patterns import pattern_literals, widened

Edit = tuple[int, int, str]

_FOR_EACH = re.compile(r"\bfor\s+(each)\s*(\()[\w$\s]+?\s(in)\b")
_FOR_ITERATOR = re.compile(r"\bfor\s*\([\w$\s,\[\]]+?\s(in\s+Iterator)\s*\(")
_THROW = re.compile(r"(?<![\w$.])throw\b(?![ \t]*:)")
_CATCH = re.compile(r"(?<![\w$.])catch\s*\(\s*([\w$]+)\s*\)\s*\{")
_FUNCTION = re.compile(r"(?:^|[;}]|[\w$)\]][ \t\r]*\n)\s*function\s+([\w$]+)")
_STRICT = re.compile(r"""\{\s*["'](use strict)["']""")
_BODY = re.compile(r"(\bfunction\b[\w$\s]*\([^()]*\)\s*)?\{|\}")
_SEARCH = re.compile(r"\.\s*(?:replace|match|search|split)\s*\(\s*\Z")


@lru_cache(maxsize=64)
def translate(script: str) -> str:
    """Standard JavaScript, with every statement on the line where it was."""
    for start, end, text in reversed(_edits(script)):
        script = script[:start] + text + script[end:]
    return script


def as_written(script: str, part: str) -> str | None:
    """What a part of the translated script was made from; None if it has no such part."""
    if (first := translate(script).find(part)) < 0:
        return None
    last = first + len(part)
    for start, end, text in _edits(script):
        growth = len(text) - (end - start)
        first, last = (at - growth * (start < at) for at in (first, last))
    return script[first:last]


@lru_cache(maxsize=64)
def _edits(script: str) -> list[Edit]:
    code = code_of(script)
    rules = _loops, _errors, _functions, _patterns
    return sorted(edit for rule in rules for edit in rule(script, code))


def closing(code: str, opening: int) -> int:
    """Where the parenthesis ends."""
    depth = 0
    for at in range(opening, len(code)):
        depth += (code[at] == "(") - (code[at] == ")")
        if not depth:
            return at
    return len(code)


def _loops(script: str, code: str) -> Iterator[Edit]:
    for found in _FOR_EACH.finditer(code):
        end = closing(code, found.start(2))
        yield from ((*found.span(1), ""), (*found.span(3), "of __kettle.values("), (end, end, ")"))
    for found in _FOR_ITERATOR.finditer(code):
        yield *found.span(1), "of __kettle.library('extras').iterate"


def _errors(script: str, code: str) -> Iterator[Edit]:
    # Only an Error knows where it was thrown, and scripts mostly throw text.
    for found in _THROW.finditer(code):
        yield found.end(), found.end(), " __kettle.mark(), __kettle.thrown ="
    for found in _CATCH.finditer(code):
        name = re.escape(found[1])
        if re.search(rf"(?<![\w$.]){name}(?![\w$])", code[found.end() :]):
            yield found.end(), found.end(), f" __kettle.library('errors').reword({found[1]});"


def _functions(script: str, code: str) -> Iterator[Edit]:
    """A step's script runs in a block, where no `var` may have the name of a function."""
    for found in _FUNCTION.finditer(code):
        name, at = re.escape(found[1]), found.start(1)
        is_outermost = code.count("{", 0, at) == code.count("}", 0, at)
        if is_outermost and re.search(
            rf"\bvar\s+(?:[^;]*?,\s*)??{name}\s*(?:[=,;\n]|in\b|$)", code
        ):
            yield 0, 0, f"var {found[1]} = __kettle.named(__own_{found[1]}, '{found[1]}');"
            yield at, at, "__own_"
    for found in _STRICT.finditer(script):
        if code[found.start()] == "{" and not code[found.end() :].lstrip().startswith(":"):
            yield *found.span(1), ""


def _patterns(script: str, code: str) -> Iterator[Edit]:
    for found in pattern_literals(script):
        start, end = found.span()
        literal = f"/{widened(found['source'])}/{found['flags']}"
        # A text's own methods neither heed nor leave a position.
        is_sought = code.startswith((",", ")"), end) and _SEARCH.search(code[:start][-40:])
        if "g" in found["flags"] and not is_sought:
            # Rhino makes a literal once for each function, or for each run of the script.
            if _is_in_function(code, start):
                kept = f"__kettle.patternsOf(arguments.callee)[{start}]"
            else:
                kept = f"__pattern{crc32(ascii(script).encode())}_{start}"
                yield 0, 0, f"var {kept} = null;"
            literal = f"({kept} ??= {literal})"
        yield start, end, literal + ".exec" * code.startswith("(", end)


def _is_in_function(code: str, at: int) -> bool:
    blocks: list[bool] = []
    for found in _BODY.finditer(code, 0, at):
        blocks = blocks[:-1] if found[0] == "}" else [*blocks, bool(found[1])]
    return any(blocks)
