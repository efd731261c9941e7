"""Kettle's own global properties file."""

from gooseneck.substitution import decode_hex
from gooseneck_plugins.files.paths import to_path
from gooseneck_plugins.files.properties import read_properties
from gooseneck_plugins.sdk import Settings, Source, source


@source("kettle-properties")
def kettle_properties(settings: Settings, source: Source) -> None:
    """`.kettle/kettle.properties` under `KETTLE_HOME` or else the home folder, if it is there."""
    home = source.space.text("KETTLE_HOME") or source.space.text("user.home") or "."
    path = to_path(home) / ".kettle" / "kettle.properties"
    if path.exists():
        for name, text, location in read_properties(path):
            source.set(name, decode_hex(text), location)
