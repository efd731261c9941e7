"""Where steps stand to each other, across mappings, and whether or not they have finished."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gooseneck_plugins.runners.flow.channel import Channel
    from gooseneck_plugins.runners.flow.step import Step


def reached(step: Step, by: Iterable[Channel], *, only: bool = False) -> list[Step]:
    """The steps that rows on some of a step's hops can come to; with `only`, no other rows."""
    found, channels = [], set(by)
    for other in step.flow.scheduler.steps:
        fed = channels.intersection(other.inbound)
        if fed and not (only and len(fed) < len(other.inbound)):
            found.append(other)
            channels.update(other.outbound)
    return found


def upstream(step: Step) -> list[Step]:
    found, channels = [], set(step.inbound)
    for other in reversed(step.flow.scheduler.steps):
        if not channels.isdisjoint(other.outbound):
            found.append(other)
            channels.update(other.inbound)
    return found
