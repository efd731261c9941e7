"""How the current run reads and writes values.

Ask when a converter, formatter or mask is built, and make the answer part of any cache's key.
A thread that works for a run must start in a copy of its context: `copy_context().run`.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from gooseneck_plugins.base.machine import machine_locale, machine_zone
from gooseneck_plugins.base.zones import Zone, zone_named


class Conventions(NamedTuple):
    zone: Zone
    locale: str
    """Such as `pt_BR`."""
    java_locale: str
    """Java's own, before Kettle has chosen a language. Fields that steps make have its symbols."""
    loose_numbers: bool = False


CURRENT: ContextVar[Conventions | None] = ContextVar("conventions", default=None)


def conventions() -> Conventions:
    """Those of the run; outside any engine, the machine's."""
    if current := CURRENT.get():
        return current
    locale = machine_locale().text
    return Conventions(zone_named(machine_zone().text), locale, locale)


def run_zone() -> Zone:
    return conventions().zone


@contextmanager
def following(chosen: Conventions) -> Iterator[None]:
    # Not by a token: an engine may be closed on another thread than the one that opened it.
    before = CURRENT.get()
    CURRENT.set(chosen)
    try:
        yield
    finally:
        if CURRENT.get() is chosen:
            CURRENT.set(before)
