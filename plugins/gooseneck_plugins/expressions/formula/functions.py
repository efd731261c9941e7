"""The table of a formula's functions. Annotations say what each argument is converted to."""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar

Lazy = Callable[[], Any]
"""An argument that is worked out only if it is called."""

Units = Annotated[str, "UTF-16"]
"""A text whose characters are counted as Java counts them."""

F = TypeVar("F", bound=Callable[..., Any])

FUNCTIONS: dict[str, Callable[..., Any]] = {}


def function(implementation: F) -> F:
    FUNCTIONS[implementation.__name__.rstrip("_").upper()] = implementation
    return implementation
