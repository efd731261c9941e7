"""Java classes that are written in Python. docs/scripts.md shows how to add one."""

from collections.abc import Callable
from typing import Annotated, Any, Generic, TypeVar

from gooseneck import Context, Effect
from gooseneck.errors import UnsupportedError
from gooseneck_plugins.base.effects import require_allowed
from gooseneck_plugins.base.work import Work, note_work
from gooseneck_plugins.settings.components import Declared

KIND = "java-class"

Int = Annotated[int, "int"]
"""Java's `int`. A plain `int` is its `long`."""

Char = Annotated[str, "char"]

Promoted = Annotated[float, "promoted"]
"""A result of the widest numeric type among the arguments."""

T = TypeVar("T")


class Boxed(Generic[T]):
    """A class whose objects travel as plain values, and are wrapped to call a method."""

    value: T


def box(cls: type[Boxed[Any]], value: Any) -> Any:
    boxed = object.__new__(cls)
    boxed.value = value
    return boxed


def java_class(name: str, implementation: Callable[..., Any]) -> Declared:
    """Offer a Python class under a Java class's full name. Assign the result in a module."""
    return Declared(KIND, name, implementation)


def find_class(context: Context, name: str) -> Any:
    component = context.engine.registry.find(KIND, name)
    if component is None:
        raise unknown_class(name)
    return component.implementation


def unknown_class(name: str) -> UnsupportedError:
    return UnsupportedError(f"the Java class {name} is not supported")


def require_real_run(context: Context, action: str, effect: Effect = "writes") -> None:
    """Call this before a change outside; with "external", before reading the clock or a network."""
    require_allowed(context.engine, effect, action)
    note_work(Work(effect))
