"""Checking the arguments of a declaration when it is made, for those who use no type checker."""

from collections.abc import Callable, Mapping
from functools import wraps
from inspect import signature
from types import NoneType, UnionType
from typing import Any, Literal, ParamSpec, TypeVar, Union, get_args, get_origin

from gooseneck.errors import PluginError, near_names, suggest

P = ParamSpec("P")
T = TypeVar("T")


def checking_keywords(function: Callable[P, T]) -> Callable[P, T]:
    """An unknown keyword, or a value that its `Literal` or `bool` rules out, gets a suggestion."""
    choices = {
        name: choices_in(one.annotation) for name, one in signature(function).parameters.items()
    }

    texts = {name for name, one in signature(function).parameters.items() if one.annotation is str}

    @wraps(function)
    def checked(*arguments: P.args, **keywords: P.kwargs) -> T:
        for name, value in (*zip(choices, arguments, strict=False), *keywords.items()):
            if name not in choices:
                raise PluginError(f"{function.__name__}() has no {name!r}{_advice(name, choices)}")
            if name in texts and not isinstance(value, str):
                raise PluginError(
                    f'{function.__name__}() needs a name: @{function.__name__}("NAME")'
                )
            if choices[name]:
                require_choice(name, value, choices[name])
        return function(*arguments, **keywords)

    return checked


def require_choice(name: str, value: object, choices: tuple[object, ...]) -> None:
    if value not in choices:
        words = [choice for choice in choices if isinstance(choice, str)]
        listed = ", ".join(repr(choice) for choice in choices if choice is not None)
        advice = suggest(str(value), words) or f"; choose from {listed}"
        raise PluginError(f"{name} cannot be {value!r}{advice}")


def choices_in(hint: Any) -> tuple[object, ...]:
    """All the values that a type has; none if they cannot be listed."""
    if get_origin(hint) in (Union, UnionType):
        parts = [choices_in(part) for part in get_args(hint)]
        return sum(parts, ()) if all(parts) else ()
    if get_origin(hint) is Literal:
        return get_args(hint)
    return (True, False) if hint is bool else (None,) if hint is NoneType else ()


def _advice(unknown: str, choices: Mapping[str, tuple[object, ...]]) -> str:
    """The word may be a keyword, or a value of one, as `writes` is of `effect`."""
    spellings = {str(value): f"{name}={value!r}" for name in choices for value in choices[name]}
    spellings |= {name: f"{name}=" for name in choices}
    if near := near_names(unknown, spellings):
        return f"; did you mean {spellings[near[0]]}?"
    return f"; it takes {', '.join(choices)}"
