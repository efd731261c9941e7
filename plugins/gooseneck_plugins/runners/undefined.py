"""The default `undefined-in-writes`: a change outside is not made with a `${NAME}` left in it."""

import re
from collections.abc import Callable, Iterator

from gooseneck import Component, Context, Location
from gooseneck.context import UndefinedError
from gooseneck.errors import suggest
from gooseneck.substitution import SubstitutionError, substitute
from gooseneck_plugins.project.as_kettle import as_kettle, way_back
from gooseneck_plugins.runners.traits import effect_of
from gooseneck_plugins.settings.shape import shape_of

_PLAIN_REFERENCE = re.compile(r"\$\{([^\W\d][\w.]*)\}")
_HASHED = re.compile(r"^\s*#\s.*|\s#\s[^'\n]*$", re.MULTILINE)

Finder = Callable[[str], Iterator[str]]
"""Gives the names that matter, of those left in a text whose variables are substituted."""


def in_request(text: str) -> Iterator[str]:
    yield from _PLAIN_REFERENCE.findall(text)


def in_sql(text: str) -> Iterator[str]:
    from gooseneck_plugins.base.queries import may_write
    from gooseneck_plugins.base.sql import statements_of, without_comments

    for statement in statements_of(text, ["dollar-quotes"], bodies=True):
        if may_write(_PLAIN_REFERENCE.sub("x", statement)):
            # Also the comments of MySQL, and those within a function's body.
            yield from _PLAIN_REFERENCE.findall(without_comments(_HASHED.sub("", statement), []))


def in_shell_script(text: str) -> Iterator[str]:
    from gooseneck_plugins.base.shell_text import provides, shell_code

    code = shell_code(text)
    yield from (name for name in _PLAIN_REFERENCE.findall(code) if not provides(code, name))


_FINDERS: dict[str, Finder] = {
    "query": in_sql,
    "shell-script": in_shell_script,
    "request": in_request,
}


def require_defined(context: Context, written: str, at: Location, find: Finder) -> None:
    """Fail for a reference that substituting the variables would leave in a text."""
    if "${" not in written or as_kettle(context.engine, "undefined-in-writes"):
        return
    undefined: set[str] = set()

    def note(name: str, expansion: str | None, _: object) -> None:
        undefined.update([name] if expansion is None else [])

    try:
        text = substitute(written, context.space.text, note)
    except SubstitutionError:
        return  # Expanding it for the node says so.
    for name in filter(undefined.__contains__, find(text) if undefined else ()):
        near = suggest(name, context.space.values).rstrip("?")
        message = f"variable {name} is not defined, so nothing was changed{near}"
        raise UndefinedError(message + way_back("undefined-in-writes"), at)


def require_defined_settings(component: Component, context: Context) -> None:
    """Check the settings whose schema says that they hold SQL, a shell script or a request."""
    node = context.node
    if _FINDERS.keys().isdisjoint(shape_of(component).contents):
        return
    for holds, find in _FINDERS.items():
        if holds == "request" and effect_of(component, node) != "writes":
            continue
        for found in shape_of(component).holding(holds, node.settings):
            if found.expands:
                require_defined(context, found.value, node.locate(found.path), find)
