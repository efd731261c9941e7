"""What a plugin author imports. The built-in steps and entries are written with it too."""

from gooseneck import Effect, GooseneckError, Level, Scope, hookimpl
from gooseneck_plugins.calls.caller import Caller
from gooseneck_plugins.calls.children import load_child
from gooseneck_plugins.calls.loop import attempt
from gooseneck_plugins.calls.rules import Rules
from gooseneck_plugins.calls.settings import ChildSettings, ParameterMapping
from gooseneck_plugins.project.source import Source, source
from gooseneck_plugins.rows import Batch, Field, Layout, Record, Row, RowError
from gooseneck_plugins.runners.declaring import entry, row_step, step
from gooseneck_plugins.runners.flow.row_steps import NamedRow
from gooseneck_plugins.runners.flow.step import Step
from gooseneck_plugins.runners.job.entry import Entry
from gooseneck_plugins.settings.binding import expanded
from gooseneck_plugins.settings.declaration import Late, Raw, Settings, setting
from gooseneck_plugins.settings.kinds import declare, option

__all__ = [
    "Batch",
    "Caller",
    "ChildSettings",
    "Effect",
    "Entry",
    "Field",
    "GooseneckError",
    "Late",
    "Layout",
    "Level",
    "NamedRow",
    "ParameterMapping",
    "Raw",
    "Record",
    "Row",
    "RowError",
    "Rules",
    "Scope",
    "Settings",
    "Source",
    "Step",
    "attempt",
    "declare",
    "entry",
    "expanded",
    "hookimpl",
    "load_child",
    "option",
    "row_step",
    "setting",
    "source",
    "step",
]
