"""The `[parallel]` table of `gooseneck.toml`."""

from typing import Any

from gooseneck_plugins.settings.declaration import Settings, setting
from gooseneck_plugins.settings.kinds import declare


class ParallelSection(Settings):
    parallel: dict[str, Any] = setting(
        doc="By entry name: a number of workers, or a table with `executor` and its settings."
    )


parallel_section = declare("section", "parallel")(ParallelSection)
