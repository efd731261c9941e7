"""What an engine is busy with, for whoever shows progress. Nothing is told; it is asked for."""

from collections.abc import Callable
from typing import NamedTuple

from gooseneck import Engine


class Activity(NamedTuple):
    title: str
    done: Callable[[], int]
    total: int | None = None


def activities(engine: Engine) -> list[Activity]:
    """The live list, outermost first. Add to it as work starts, and remove at its end."""
    live: list[Activity] = engine.state.setdefault(Activity, [])
    return live
