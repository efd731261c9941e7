"""Noticing a forgotten `await`, which would otherwise lose rows without a word."""

from collections.abc import Callable, Coroutine
from functools import wraps
from inspect import CORO_CREATED, getcoroutinestate
from types import CoroutineType
from typing import Any, TypeAlias, TypeVar, cast

from gooseneck import GooseneckError

F = TypeVar("F", bound=Callable[..., Coroutine[Any, Any, Any]])

_Call: TypeAlias = "CoroutineType[Any, Any, Any]"

_PATIENCE = 1000
"""How many calls a step may make before it awaits the first of them."""


class Unawaited:
    """The calls that one step has made to be awaited, as far as it has not awaited them yet."""

    def __init__(self) -> None:
        self._made: list[_Call] = []

    def add(self, call: _Call) -> None:
        if self._made and getcoroutinestate(self._made[-1]) != CORO_CREATED:
            del self._made[-1]
        self._made.append(call)
        if len(self._made) > _PATIENCE:
            self._made = [one for one in self._made if getcoroutinestate(one) == CORO_CREATED]
            if len(self._made) > _PATIENCE:
                self.require_awaited()

    def require_awaited(self) -> None:
        forgotten = [one for one in self._made if getcoroutinestate(one) == CORO_CREATED]
        self._made = []
        for call in forgotten:
            call.close()
        if forgotten:
            name = forgotten[0].__name__
            raise GooseneckError(f"{name}() was called without `await`, so it did nothing")


def must_be_awaited(method: F) -> F:
    """For the methods of an object that has its step's `Unawaited` as `unawaited`."""

    @wraps(method)
    def noting(self: Any, *arguments: Any, **keywords: Any) -> Coroutine[Any, Any, Any]:
        call = method(self, *arguments, **keywords)
        self.unawaited.add(call)
        return call

    return cast(F, noting)
