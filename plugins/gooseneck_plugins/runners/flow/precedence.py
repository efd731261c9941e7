"""Which steps go first, and which go on after a failure, so that no row's only copy is lost."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from gooseneck_plugins.runners.flow.effects import is_only_effect
from gooseneck_plugins.runners.flow.hops import reached, upstream

if TYPE_CHECKING:
    from gooseneck_plugins.runners.flow.step import Step


class Lead(NamedTuple):
    """The steps by which rows that `fork` copies come to be stored."""

    fork: Step
    steps: set[Step]


def leads_over(step: Step) -> list[Lead]:
    """For a step that may destroy: the branches beside it that store copies of its rows."""
    if not step.effects.may_destroy:
        return []
    leads = []
    for fork in filter(lambda one: one.copies_rows, upstream(step)):
        branches = (reached(fork, [channel]) for channel in fork.output.channels)
        beside = {one for branch in branches if step not in branch for one in branch}
        for other in [one for one in beside if one.effects.may_destroy]:
            beside -= {other, *other.downstream()}
        if steps := beside & _towards(one for one in beside if one.effects.only_adds):
            leads.append(Lead(fork, steps))
    return leads


def follows_destruction(step: Step) -> bool:
    """Whether the rows that come to a step may be all that is left of them."""
    return any(one.effects.may_destroy for one in upstream(step))


def savers(failed: list[Step]) -> set[Step]:
    """The steps that still store the rows that they were handed, or bring them to one that does.

    Those before a failed step stop with it, if their rows can be had again.
    """
    before = {one for step in failed for one in upstream(step)}
    beside = {one for step in before for one in step.downstream()} - before
    steps = failed[0].flow.scheduler.steps
    return {
        one
        for one in _towards(s for s in steps if s.effects.only_adds and not is_only_effect(s))
        if one.inbound and not one.effects.may_destroy
        if one in beside or follows_destruction(one)
    }


def takers_of_rejects(step: Step) -> list[Step]:
    """Those behind its error hop that can run while it holds a database's locks."""
    behind = reached(step, step.rejects.output.channels if step.rejects else [])
    return [one for one in behind if not (one.effects.uses_database or one.effects.may_destroy)]


def _towards(steps: Iterable[Step]) -> set[Step]:
    return {one for step in steps for one in (step, *upstream(step))}
