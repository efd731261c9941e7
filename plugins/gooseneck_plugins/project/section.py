"""The keys of `gooseneck.toml` that every project has."""

from typing import Any

from gooseneck_plugins.settings.declaration import Raw, Settings, setting
from gooseneck_plugins.settings.kinds import declare

FORMAT_VERSION = 1


class ProjectSection(Settings):
    version: int = setting(default=FORMAT_VERSION, doc="The version of this file's format.")
    plugins: list[Raw] = setting(doc="Python files, relative to this one, or names of modules.")
    sources: list[dict[str, Any]] = setting(doc="Each has a `type`; later ones win.")


project_section = declare("section", "project")(ProjectSection)
