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

Finder = Callable[[str], Iterator[str]]
"""Gives the names that matter, of those left in a text whose variables are substituted."""


def in_request(text: str) -> Iterator[str]:
    yield from _PLAIN_REFERENCE.findall(text)


def in_sql(text: str) -> Iterator[str]:
    from gooseneck_plugins.base.queries import may_write
    from gooseneck_plugins.base.sql import statements_of

    for statement in statements_of(text, ["dollar-quotes"], bodies=True):
        if may_write(_PLAIN_REFERENCE.sub("x", statement)):
            yield from _PLAIN_REFERENCE.findall(statement)


def in_shell_script(text: str) -> Iterator[str]:
    from gooseneck_plugins.base.shell_text import provides, shell_code

    code = shell_code(text)
    yield from (name for name in _PLAIN_REFERENCE.findall(code) if not provides(code, name))


_FINDERS: dict[str, Finder] = {
    "query": in_sql,
    "shell-script": in_shell_script,
    "request": in_request,
}


def require_defined(context: Context, text: str, at: Location, find: Finder) -> None:
    """Fail for a reference that is left in a text whose variables have been substituted."""
    if "${" not in text or as_kettle(context.engine, "undefined-in-writes"):
        return
    for name in find(text):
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
            try:
                text = substitute(found.value, context.space.text) if found.expands else ""
            except SubstitutionError:
                continue  # Binding the setting says so, with its place.
            require_defined(context, text, node.locate(found.path), find)
