"""What a plugin author imports. The built-in steps and entries are written with it too."""

from collections.abc import Callable
from typing import Any, Literal

from gooseneck import GooseneckError, Level, Scope, hookimpl
from gooseneck_plugins.project.source import Source
from gooseneck_plugins.rows import Batch, Field, Layout, Record, Row, RowError
from gooseneck_plugins.runners.flow.row_steps import Adds, NamedRow, RowStep
from gooseneck_plugins.runners.flow.step import Step
from gooseneck_plugins.runners.job.entry import Entry
from gooseneck_plugins.settings.binding import expanded
from gooseneck_plugins.settings.components import Declared, declare
from gooseneck_plugins.settings.declaration import Late, Raw, Settings, setting

__all__ = [
    "Batch",
    "Effect",
    "Entry",
    "Field",
    "GooseneckError",
    "Late",
    "Layout",
    "Level",
    "NamedRow",
    "Raw",
    "Record",
    "Row",
    "RowError",
    "Scope",
    "Settings",
    "Source",
    "Step",
    "declare",
    "entry",
    "expanded",
    "hookimpl",
    "row_step",
    "setting",
    "source",
    "step",
]

Effect = Literal["pure", "reads-files", "external"]
"""What running a node involves. `explain` and `audit` never run an external one: one that writes
anything but variables and the log, waits, or depends on a clock, chance, a network or a program."""

Decorator = Callable[[Any], Declared]


def step(type_id: str, *, effect: Effect = "external", **options: Any) -> Decorator:
    """Declare `async def name(settings: MySettings, step: Step) -> None` as a step type.

    Options are those of `declare`. The runners and checks know these traits:
    `calls`, "job" or "transformation", for a type whose settings extend `ChildSettings`;
    `check`, the `module:name` of a function that yields a node's problems before the run;
    `writes=True`, for one that changes something outside, so that `preview` does not run it;
    `role`, how `explain` treats unknown values in it (see `inspection.roles`);
    `needs`, optional libraries as `{module: name for pip}`; and
    `external_if`, a condition on the settings under which the effect is external after all.
    """
    return declare("step", type_id, effect=effect, **options)


def row_step(
    type_id: str, *, adds: Adds = (), effect: Effect = "external", **options: Any
) -> Decorator:
    """Declare `def name(settings: MySettings, row: NamedRow)` as a step type.

    The function changes the row in place, or returns the fields to change. Returning False drops
    the row, and a `RowError` sends it down the error hop. A third parameter gets the `Step`.

    `adds` gives the new fields, as `{name: type}` or `Field`s, or is a function of the settings
    that returns them. One whose name is taken replaces that field. Other options are `step`'s.
    """
    return lambda function: RowStep(type_id, function, adds, effect=effect, **options)


def entry(type_id: str, *, effect: Effect = "external", **options: Any) -> Decorator:
    """Declare `def name(settings: MySettings, entry: Entry) -> bool` as a job entry type.

    Beside a step's traits there are `keeps_errors`, to see the previous entry's error count, and
    `decides=False`, for a type that only unconditional hops leave.
    """
    return declare("entry", type_id, effect=effect, **options)


def source(name: str, *, effect: Effect = "reads-files", **options: Any) -> Decorator:
    """Declare `def name(settings: MySettings, source: Source) -> None` as a property source."""
    return declare("source", name, effect=effect, **options)
