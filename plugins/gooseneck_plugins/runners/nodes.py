"""Finding the code of a node, and knowing what running it involves."""

from typing import Any

from gooseneck import Component, Context, GooseneckError, Node
from gooseneck_plugins.settings.binding import bind
from gooseneck_plugins.settings.shape import shape_of


def effect_of(component: Component, node: Node) -> str:
    condition = component.trait("external-if")
    if condition and shape_of(component).holds(condition, node.settings):
        return "external"
    return str(component.trait("effect", "external"))


def call_node(context: Context) -> Any:
    """Call a node's function with its settings."""
    node, engine = context.node, context.engine
    component = engine.registry.require(node.kind, node.type, node.location)
    if engine.options.inspecting and effect_of(component, node) == "external":
        raise GooseneckError(f"{component} is not run while a project is only inspected")
    return component.implementation(bind(component, node, context), context)
