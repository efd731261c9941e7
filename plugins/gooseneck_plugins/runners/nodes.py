"""Calling the code of a node."""

from typing import Any

from gooseneck import Context, GooseneckError
from gooseneck_plugins.runners.traits import read_only_effect_of
from gooseneck_plugins.settings.binding import bind


def call_node(context: Context) -> Any:
    """Call a node's function with its settings."""
    node, engine = context.node, context.engine
    component = engine.registry.require(node.kind, node.type, node.location)
    if not (engine.allows("writes") or engine.allows(read_only_effect_of(component, node))):
        raise GooseneckError(f"{component} is left to a real run")
    return component.implementation(bind(component, node, context), context)
