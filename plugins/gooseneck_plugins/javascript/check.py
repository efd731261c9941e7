"""Finding what a script needs and does not have, before it runs."""

import re
from collections.abc import Iterator

from gooseneck.errors import UnsupportedError
from gooseneck.registry import Registry
from gooseneck_plugins.base.scripts import code_of
from gooseneck_plugins.expressions.classes import KIND, unknown_class
from gooseneck_plugins.javascript.sources import Script, point_at

_CLASS = re.compile(
    r"(?<![\w$.])(?:Packages\.|(?=(?:javax?|org|com|edu|net)\.\w+\.))((?:[a-z]\w*\.)+[A-Z]\w*)"
)
_OWN_METHOD = re.compile(r"(?<![\w$.])(_step_|_entry_|parent_job|previous_result)\.(\w+)\s*\(")
_GUARDED_CATCH = re.compile(r"\bcatch\s*\(\s*[\w$]+\s+if\b")
_E4X = re.compile(r"\bnew\s+(XML|XMLList|JavaAdapter)\b")


def unsupported_in(script: Script, registry: Registry) -> Iterator[UnsupportedError]:
    code = code_of(script.text)
    first: dict[str, tuple[UnsupportedError, int]] = {}
    for error, position in _uses(code, registry):
        first.setdefault(error.message, (error, position))
    for error, position in first.values():
        point_at(error, script, code.count("\n", 0, position))
        yield error


def _uses(code: str, registry: Registry) -> Iterator[tuple[UnsupportedError, int]]:
    for found in _CLASS.finditer(code):
        if not registry.find(KIND, found[1]) and not _defines(code, found[0].partition(".")[0]):
            yield unknown_class(found[1]), found.start()
    for found in _E4X.finditer(code):
        if not _defines(code, found[1]):
            yield UnsupportedError(f"Rhino's {found[1]} is not supported"), found.start()
    for found in _GUARDED_CATCH.finditer(code):
        yield UnsupportedError("Rhino's catch with a condition is not supported"), found.start()
    for found in _OWN_METHOD.finditer(code):
        if not _has_method(*found.groups()) and not _defines(code, found[1]):
            message = f"the method {found[1]}.{found[2]} is not supported"
            yield UnsupportedError(message), found.start()


def _defines(code: str, name: str) -> bool:
    """Whether the name is the script's own variable, function or parameter."""
    own = rf"\bfunction\b[^{{]*\b{name}\b|\bvar\s+{name}\b|(?<![\w$.]){name}\s*=(?!=)"
    return re.search(own, code) is not None


def _has_method(variable: str, name: str) -> bool:
    from gooseneck_plugins.expressions.methods import method_of
    from gooseneck_plugins.javascript import results, runs

    classes = {"_step_": runs.Step, "_entry_": runs.JobEntry, "parent_job": runs.Job}
    cls = classes.get(variable, results.Result)
    return bool(method_of(cls, name)) or name in getattr(cls, "ADDED", ())
