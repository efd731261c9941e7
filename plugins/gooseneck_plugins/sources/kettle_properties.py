"""Kettle's own global properties file."""

from gooseneck.substitution import decode_hex
from gooseneck_plugins.base.paths import kettle_folder
from gooseneck_plugins.sdk import Settings, Source, setting, source
from gooseneck_plugins.sources.properties import properties_in


class KettleProperties(Settings):
    optional: bool = setting(default=True, doc="Kettle runs without the file too.")


@source("kettle-properties")
def kettle_properties(settings: KettleProperties, source: Source) -> None:
    """`.kettle/kettle.properties` under `KETTLE_HOME` or else the home folder."""
    path = kettle_folder(source.space) / "kettle.properties"
    if source.finds(path, optional=settings.optional):
        for name, text, location in properties_in(path, source):
            source.set(name, decode_hex(text), location)
