"""The kinds of component, and `declare`, for those that have no decorator of their own."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from inspect import iscoroutinefunction, signature
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Protocol, overload

from gooseneck import Definition, Place
from gooseneck.component import Schema
from gooseneck.errors import PluginError
from gooseneck.lifecycle import Runner
from gooseneck.registry import Registry
from gooseneck_plugins.settings.components import Declared
from gooseneck_plugins.settings.declaration import Settings
from gooseneck_plugins.settings.keywords import checking_keywords

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from click import Command

Kind = Literal[
    "step",
    "entry",
    "source",
    "database",
    "filesystem",
    "java-class",
    "rule",
    "loader",
    "runner",
    "executor",
    "command",
    "section",
    "file",
    "node",
    "option",
]

SettingsOrSchema = type[Settings] | Schema
Needs = Mapping[str, str]
"""Optional libraries: for each module, its name for pip."""


class Reader(Protocol):
    def load(self, path: Path, /) -> Definition: ...


class LoaderCode(Protocol):
    """A class. With `dump(definition) -> bytes`, its files can be written too."""

    def __call__(self, registry: Registry, /) -> Reader: ...


class ExecutorCode(Protocol):
    """With None, the rows run in turn in this process."""

    def __call__(self, settings: Any, place: Place, /) -> "Executor | None": ...


class RuleCode(Protocol):
    """`audit.rule.rule` has the exact types, and takes examples."""

    def __call__(self, project: Any, /) -> Iterable[tuple[Any, ...]]: ...


_OWN_DECORATORS = {
    "database": "database.kind.database",
    "filesystem": "sdk.filesystem",
    "java-class": "expressions.classes.java_class",
    "option": "sdk.option",
}
_PARAMETERS = {
    "step": ("settings", "step"),
    "entry": ("settings", "entry"),
    "source": ("settings", "source"),
    "executor": ("settings", "place"),
    "filesystem": ("place",),
    "loader": ("registry",),
    "runner": ("run",),
    "rule": ("project",),
}


@overload
def declare(
    kind: Literal["loader"],
    name: str,
    *,
    suffixes: Sequence[str] | None = None,
    replaces: bool = False,
) -> Callable[[LoaderCode], Declared]: ...
@overload
def declare(
    kind: Literal["runner"], name: str, *, replaces: bool = False
) -> Callable[[Runner], Declared]: ...
@overload
def declare(
    kind: Literal["executor"],
    name: str,
    *,
    settings: SettingsOrSchema | None = None,
    needs: Needs | None = None,
    replaces: bool = False,
) -> Callable[[ExecutorCode], Declared]: ...
@overload
def declare(
    kind: Literal["rule"], name: str, *, replaces: bool = False
) -> Callable[[RuleCode], Declared]: ...
@overload
def declare(
    kind: Literal["command"], name: str, *, replaces: bool = False
) -> Callable[["Command"], Declared]: ...
@overload
def declare(
    kind: Literal["section", "file", "node"], name: str, *, replaces: bool = False
) -> Callable[[type[Settings]], Declared]: ...


@checking_keywords
def declare(
    kind: Kind,
    name: str,
    *,
    settings: SettingsOrSchema | None = None,
    needs: Needs | None = None,
    suffixes: Sequence[str] | None = None,
    replaces: bool = False,
) -> Callable[[Any], Declared]:
    """Decorate a component's code; for a section, a file or a node, its `Settings` class.

    Args:
        settings: A class or a plain schema, if no annotation gives it.
        needs: Optional libraries, as `{module: name for pip}`.
        suffixes: The ends of the names that a loader takes in a folder; by default `.<name>`.
        replaces: Whether it takes over from another component of this kind and name.
    """
    if isinstance(suffixes, str):
        raise PluginError(f"suffixes must be a list, as in [{suffixes!r}]")
    if kind in _OWN_DECORATORS:
        raise PluginError(f"declare a {kind} with `{_OWN_DECORATORS[kind]}`")
    if suffixes is not None and kind != "loader":
        raise PluginError("only a loader has suffixes")
    if kind == "loader" and "." in name:
        raise PluginError(f"a loader is named without a dot, as in {name.rpartition('.')[2]!r}")
    traits = {"needs": needs, "suffixes": None if suffixes is None else list(suffixes)}

    def decorate(code: Any) -> Declared:
        is_settings = isinstance(code, type) and issubclass(code, Settings)
        if is_settings != (kind in ("section", "file", "node")):
            raise PluginError(f"{kind} {name!r} must{' not' * is_settings} be a Settings class")
        if is_settings:
            return Declared(kind, name, None, settings=code, replaces=replaces)
        if kind == "command" and not hasattr(code, "make_context"):
            raise PluginError(f"command {name!r} must be a Click command")
        require_fitting(kind, name, code)
        return Declared(kind, name, code, settings=settings, replaces=replaces, traits=traits)

    return decorate


def option(name: str, doc: str) -> Declared:
    """Declare a key of `extra`, in `gooseneck.run` and `Options`. Assign the result in a module."""
    return Declared("option", name, None, settings={"description": doc})


def require_fitting(kind: Kind, name: str, code: Any) -> None:
    """Fails now for code that would fail, or do nothing, when it is called."""
    parameters = _PARAMETERS.get(kind)
    if parameters is None:
        return
    try:
        signature(code).bind(*parameters)
        fits = iscoroutinefunction(code) == (kind == "step")
    except TypeError:
        fits = False
    if not fits:
        form = f"{'async ' * (kind == 'step')}def f({', '.join(parameters)})"
        raise PluginError(f"{kind} {name!r} must be `{form}`")
