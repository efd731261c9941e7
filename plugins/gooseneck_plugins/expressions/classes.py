"""Java classes that are written in Python. docs/scripts.md shows how to add one."""

import os
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, Generic, TypeVar

from gooseneck import Context, GooseneckError
from gooseneck.errors import UnsupportedError
from gooseneck_plugins.project.catalogue import SCHEMAS
from gooseneck_plugins.settings.components import Declared

KIND = "java-class"

Int = Annotated[int, "int"]
"""Java's `int`. A plain `int` is its `long`."""

Char = Annotated[str, "char"]

Promoted = Annotated[float, "promoted"]
"""A result of the widest numeric type among the arguments."""

T = TypeVar("T")

_declared: set[str] = set()


class ExternalError(GooseneckError):
    """While a project is only inspected, a node did what has no sure or harmless outcome."""


class Boxed(Generic[T]):
    """A class whose objects travel as plain values, and are wrapped to call a method."""

    value: T


def box(cls: type[Boxed[Any]], value: Any) -> Any:
    boxed = object.__new__(cls)
    boxed.value = value
    return boxed


def java_class(name: str, implementation: Callable[..., Any]) -> Declared:
    """Offer a Python class under a Java class's full name. Assign the result in a module."""
    _declared.add(name)
    return Declared(KIND, name, implementation)


def find_class(context: Context, name: str) -> Any:
    component = context.engine.registry.find(KIND, name)
    if component is None:
        raise unknown_class(name)
    return component.implementation


def is_known_class(name: str) -> bool:
    """For checks, which see no registry: whether it is built in, or any plugin declared it."""
    return name in _declared or name in _built_in()


def unknown_class(name: str) -> UnsupportedError:
    return UnsupportedError(f"the Java class {name} is not supported")


def require_real_run(context: Context, action: str) -> None:
    """Call this before writing, reaching the network, or reading the clock or chance."""
    if context.engine.options.inspecting:
        raise ExternalError(f"{action} is left to a real run")


@cache
def _built_in() -> set[str]:
    return {name.removesuffix(".json") for name in os.listdir(SCHEMAS / KIND)}
