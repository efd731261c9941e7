"""The `[parallel]` table of `gooseneck.toml`."""

from typing import Any

from gooseneck_plugins.settings.components import Declared
from gooseneck_plugins.settings.declaration import Settings, setting


class ParallelSection(Settings):
    parallel: dict[str, Any] = setting(
        doc="By entry name: a number of workers, or a table with `executor` and its settings."
    )


parallel_section = Declared("section", "parallel", None, settings=ParallelSection)
