"""A call and all that surrounds it, as plain data that can travel to a worker and back."""

import os
import pickle
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from gooseneck import (
    Call,
    Context,
    Definition,
    GooseneckError,
    Level,
    LogRecord,
    Node,
    Options,
    Place,
    Result,
    Space,
    Value,
)
from gooseneck.parameters import Candidates

Changes = dict[str, Value | None]


class Table(NamedTuple):
    kind: str
    name: str
    linked: bool
    has_parent: bool
    values: dict[str, Value]

    @classmethod
    def of(cls, space: Space) -> "Table":
        return cls(space.kind, space.name, space.linked, space.parent is not None, space.snapshot())


class Ancestor(NamedTuple):
    """A run above the loop, and its node that leads on to it."""

    definition: Definition
    node: Node
    table: Table
    given: dict[str, Value]


class Surroundings(NamedTuple):
    """What is the same for every row of a loop."""

    options: Options
    folder: str
    secrets: frozenset[str]
    globals: dict[str, Value]
    ancestors: list[Ancestor]
    """From the root down."""


class Parcel(NamedTuple):
    surroundings: bytes
    """Pickled once; a worker keeps its engine for as long as these stay the same."""
    path: Path
    table: Table
    candidates: Candidates
    level: Level
    arguments: Sequence[str | None]
    previous: Result

    @classmethod
    def of(cls, surroundings: bytes, call: Call) -> "Parcel":
        table, path = Table.of(call.space), call.definition.path
        details = call.candidates, call.level, call.arguments, call.previous
        return cls(surroundings, path, table, *details)


@dataclass
class Receipt:
    """What a row did."""

    result: Result
    log: list[LogRecord] = field(default_factory=list)
    changes: list[Changes] = field(default_factory=list)
    """To the globals, then to each ancestor."""
    secrets: frozenset[str] = frozenset()
    relayed: list[tuple[str, Any]] = field(default_factory=list)


def contexts_above(place: Place) -> list[Context]:
    """The nodes that led to a loop, from the root's down to the loop's own."""
    chain = []
    context = place if isinstance(place, Context) else None
    while context:
        chain.append(context)
        context = context.run.call.caller
    return chain[::-1]


def pack_surroundings(place: Place) -> bytes:
    engine = place.engine
    globals_ = engine.globals.snapshot()
    options = replace(
        engine.options,
        sinks=(),
        # The sources run again in each worker, and their settings may use any global.
        defines={name: value.text for name, value in globals_.items()},
        plugins=[_by_name(plugin) for plugin in engine.options.plugins],
        extra={**engine.options.extra, "journal": None, "in_worker": True},
    )
    ancestors = [
        Ancestor(
            replace(context.run.definition, nodes=[], hops=[], source=None, cache={}),
            replace(context.node, source=None, cache={}),
            Table.of(context.run.space),
            context.run.given,
        )
        for context in contexts_above(place)
    ]
    try:
        return pickle.dumps(
            Surroundings(options, os.getcwd(), engine.secrets.known, globals_, ancestors)
        )
    except (pickle.PicklingError, TypeError, AttributeError) as error:
        advice = "give it by the name of its file or module"
        raise GooseneckError(f"a plugin cannot be sent to workers; {advice}: {error}") from None


def _by_name(plugin: object) -> object:
    return plugin.__name__ if isinstance(plugin, ModuleType) else plugin
