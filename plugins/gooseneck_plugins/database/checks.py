"""What is not supported about the connections that a file uses. Imported at every start."""

from collections.abc import Iterator

from gooseneck import Definition, Engine, GooseneckError, Place
from gooseneck.errors import UnsupportedError
from gooseneck_plugins.project.graph import graph_of
from gooseneck_plugins.settings.shape import shape_of


def connections_used(definition: Definition, engine: Engine) -> Iterator[str]:
    """The names that the nodes which can run give to their `ConnectionName` settings."""
    for node in graph_of(definition).nodes:
        if component := engine.registry.find(node.kind, node.type):
            found = shape_of(component).holding("connection", node.settings)
            yield from (one.value for one in found)


def connection_problems(definition: Definition, place: Place) -> Iterator[GooseneckError]:
    """What is not supported about the connections that a file uses. No database is reached."""
    for name in dict.fromkeys(connections_used(definition, place.engine)):
        from gooseneck_plugins.database.target import require_supported

        try:
            require_supported(name, definition, place)
        except UnsupportedError as error:
            yield error
        except (GooseneckError, OSError):
            continue  # A missing or broken connection fails only its node, as in Kettle.
