"""Walking all the settings of a file."""

from collections.abc import Callable, Iterator

from gooseneck import Definition
from gooseneck.registry import Registry
from gooseneck_plugins.settings.shape import Found, Shape, shape_of


def settings_in(
    registry: Registry, definition: Definition, enters: Callable[[Shape], bool] = lambda _: True
) -> Iterator[Found]:
    """Its own and those of its nodes, of the known types for which `enters` holds."""
    parts = [(registry.find("file", definition.kind), definition.settings)]
    parts += [(registry.find(node.kind, node.type), node.settings) for node in definition.nodes]
    for component, settings in parts:
        if component and enters(shape_of(component)):
            yield from shape_of(component).walk(settings)
