"""Setting up an inspection, and giving up on a node that never returns."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import AbstractContextManager
from functools import partial
from threading import Thread
from typing import Any, TypeVar

from gooseneck import Component, Engine, Level, Location
from gooseneck_plugins.inspection.flows import explore_transformation
from gooseneck_plugins.inspection.inspector import Busy, Inspector, Policy
from gooseneck_plugins.inspection.jobs import explore_job
from gooseneck_plugins.inspection.runs import follow_run
from gooseneck_plugins.inspection.skimming import SkimmingLoader
from gooseneck_plugins.project.catalogue import SCHEMAS
from gooseneck_plugins.settings.components import Catalogued
from gooseneck_plugins.sources.globals import ASSUMED

PROCESSOR_SECONDS, WALL_SECONDS = 2, 20
"""How long one node may compute, and how long it may take on a busy machine."""

T = TypeVar("T")


def inspect(
    work: Callable[[Inspector], T],
    policy: Policy,
    open_engine: Callable[..., AbstractContextManager[Engine]],
    **options: Any,
) -> T:
    """Do work with an inspector, in an engine that has these options.

    A script cannot be interrupted. So the thread that is stuck in one is abandoned with its whole
    engine, and the work starts again in a new one that passes over that node.
    """
    stuck: set[Location] = set()
    plugins, given = options.pop("plugins", ()), options.pop("extra", {})
    options |= {"inspecting": True, "check_late": True, "level": Level.NOTHING}

    def attempt(inspector: Inspector, outcome: Future[T]) -> None:
        try:
            own = [*_components(inspector), inspector]
            extra = {**given, ASSUMED: inspector.assumed}
            with open_engine(plugins=[*plugins, *own], extra=extra, **options) as engine:
                inspector.begin(engine)
                outcome.set_result(work(inspector))
        except BaseException as error:
            outcome.set_exception(error)

    while True:
        inspector, outcome = Inspector(policy, stuck), Future[T]()
        Thread(target=attempt, args=(inspector, outcome), daemon=True).start()
        while not (busy := _overdue(inspector.busy)):
            if wait([outcome], 0.1).done:
                return outcome.result()
        inspector.abandon()
        stuck.add(busy.location)


def _overdue(busy: Busy | None) -> Busy | None:
    if busy is None:
        return None
    wall, processor = time.monotonic() - busy.wall, time.process_time() - busy.processor
    return busy if wall > WALL_SECONDS or min(wall, processor) > PROCESSOR_SECONDS else None


def _components(inspector: Inspector) -> Iterator[Component]:
    for kind, explore in (("job", explore_job), ("transformation", explore_transformation)):
        yield _replacement("runner", kind, partial(follow_run, inspector, explore))
    for suffix in ("kjb", "ktr") if inspector.auditing else ():
        yield _replacement("loader", suffix, SkimmingLoader)


def _replacement(kind: str, name: str, implementation: Any) -> Component:
    component = Catalogued(kind, name, SCHEMAS / kind)
    component.implementation, component.replaces = implementation, True
    return component
