"""Whether a step's work could be told apart by when it happens."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from gooseneck import GooseneckError
from gooseneck.substitution import substitute
from gooseneck_plugins.base.file_path import FilePath
from gooseneck_plugins.calls.rules import rules_of
from gooseneck_plugins.runners.traits import effect_of
from gooseneck_plugins.settings.shape import shape_of

if TYPE_CHECKING:
    from gooseneck_plugins.runners.flow.step import Step


def is_only_effect(step: Step) -> bool:
    """Whether nothing depends on what a step writes, in its transformation or those around it."""
    from gooseneck_plugins.runners.flow.step import Step

    run = step.run
    while caller := run.call.caller:
        run = caller.run
        # A loop's worker knows the steps above it only by name.
        if caller.node.kind == "step" and not (
            isinstance(caller, Step) and _stands_alone(caller) and not _writes(caller)
        ):
            return False
    return _stands_alone(step)


def may_write(step: Step) -> bool:
    """Whether it writes, deletes or sends, or calls a child, which could."""
    return _writes(step) or bool(rules_of(step.engine.registry.find("step", step.node.type)))


def reader_of(step: Step, path: FilePath) -> Step | None:
    """A step before this one that has not finished, and whose settings name the file as input."""
    flow = step.flow
    if reader_of not in flow.shared:
        flow.shared[reader_of] = {other: set(_files_read(other)) for other in flow.steps}
    for other in flow.steps:
        is_reading = not other.finished and path in flow.shared[reader_of][other]
        if is_reading and step in other.downstream():
            return other
    return None


def _files_read(step: Step) -> Iterator[FilePath]:
    component = step.engine.registry.require("step", step.node.type)
    for found in shape_of(component).walk(step.node.settings):
        if found.shape.note("path") == "read" and isinstance(found.value, str):
            with suppress(GooseneckError):
                yield step.path(substitute(found.value, step.space.text))


def _stands_alone(step: Step) -> bool:
    others = (other for other in step.flow.steps if other is not step)
    return not (step.outbound or step.gets_rejects or any(map(may_write, others)))


def _writes(step: Step) -> bool:
    component = step.engine.registry.find("step", step.node.type)
    return component is None or effect_of(component, step.node, step.space) == "writes"
