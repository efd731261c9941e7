"""Running a parcel in a worker, on copies of the spaces above it."""

import os
import pickle
import threading
from collections.abc import Mapping

from gooseneck import Call, Context, Engine, LogRecord, Run, Space, Value
from gooseneck.errors import as_error
from gooseneck_plugins.calls.loop import attempt
from gooseneck_plugins.loops.parcel import Changes, Parcel, Receipt, Surroundings, Table
from gooseneck_plugins.loops.relay import outbox
from gooseneck_plugins.loops.tally import IN_A_LOOP


class _Site:
    """An engine, set up like the one that the loop runs in."""

    def __init__(self, packed: bytes) -> None:
        self.packed = packed
        self.surroundings: Surroundings = pickle.loads(packed)
        os.chdir(self.surroundings.folder)
        self.engine = Engine(self.surroundings.options)
        for secret in self.surroundings.secrets:
            self.engine.secrets.add(secret)
        self.reported_secrets = self.surroundings.secrets


_sites: dict[threading.Thread, _Site] = {}


def run_parcel(parcel: Parcel) -> Receipt:
    """What an executor's workers call."""
    site = _sites.get(threading.current_thread())
    try:
        if site is None or site.packed != parcel.surroundings:
            _close(_sites.pop(threading.current_thread(), None))
            site = _Site(parcel.surroundings)
            site.engine.__enter__()
            _sites[threading.current_thread()] = site
        return _run(site, parcel)
    except Exception as error:
        raise site.engine.secrets.redact_error(as_error(error)) if site else error from None


def stop_all() -> None:
    for site in list(_sites.values()):
        site.engine.stopped = True


def close_all() -> None:
    while _sites:
        _close(_sites.popitem()[1])


def _close(site: _Site | None) -> None:
    if site:
        site.engine.__exit__()


def _run(site: _Site, parcel: Parcel) -> Receipt:
    engine, surroundings = site.engine, site.surroundings
    log: list[LogRecord] = []
    sinks = (log.append,)
    engine.globals.restore(surroundings.globals)
    before = [(engine.globals, surroundings.globals)]

    caller: Context | None = None
    for definition, node, table, given in surroundings.ancestors:
        space = _space(engine, table, caller)
        run = Run(engine, Call(definition, space, {}, parcel.level, sinks, caller=caller))
        run.given = given
        caller = Context(run, node, space, node.name)
        before.append((space, table.values))

    outbox(engine).clear()
    call = Call(
        engine.load(parcel.path),
        _space(engine, parcel.table, caller),
        parcel.candidates,
        parcel.level,
        sinks,
        parcel.arguments,
        parcel.previous,
        caller,
        {IN_A_LOOP: True},
    )
    result = attempt(engine, call)
    changes = [_changes(old, space.values) for space, old in before]
    known = engine.secrets.known
    secrets, site.reported_secrets = known - site.reported_secrets, known
    return Receipt(result, log, changes, secrets, list(outbox(engine)))


def _space(engine: Engine, table: Table, caller: Context | None) -> Space:
    space = Space(
        table.kind, table.name, engine, caller.space if caller and table.has_parent else None
    )
    space.linked = table.linked
    space.restore(table.values)
    return space


def _changes(old: Mapping[str, Value], new: Mapping[str, Value]) -> Changes:
    return {name: new.get(name) for name in old.keys() | new if old.get(name) is not new.get(name)}
