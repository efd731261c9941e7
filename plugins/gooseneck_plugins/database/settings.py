"""The settings that database steps and entries share."""

from typing import Annotated

from gooseneck_plugins.settings.components import Declared
from gooseneck_plugins.settings.declaration import Annotations, Raw, Settings, setting

ConnectionName = Annotated[Raw, Annotations({"x-connection": True})]
"""The name of a connection. One that cannot be supported refuses the run before it starts."""


class Redirect(Settings):
    url: str = setting(required=True, doc="A SQLAlchemy URL, used instead of the file's own.")


class ConnectionsSection(Settings):
    connections: dict[str, Redirect] = setting(expand="late", doc="By the connection's name.")


connections_section = Declared("section", "connections", None, settings=ConnectionsSection)
