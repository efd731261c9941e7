"""How an inspection treats a node."""

from typing import Literal

from gooseneck import Node
from gooseneck.effects import strongest
from gooseneck.registry import Registry
from gooseneck_plugins.calls.rules import Rules, rules_of
from gooseneck_plugins.runners import traits

MAX_EFFECT: Literal["reads-files"] = "reads-files"

Role = traits.Role | Literal["calls"]


def role_of(registry: Registry, node: Node) -> Role:
    """The role that its type declares, unless it is never run, or runs a child."""
    if role_of not in node.cache:
        component = registry.find(node.kind, node.type)
        effect = traits.read_only_effect_of(component, node) if component else "writes"
        if not component or strongest(effect, MAX_EFFECT) != MAX_EFFECT:
            node.cache[role_of] = "outside"
        else:
            declared = component.trait("role", "decides")
            node.cache[role_of] = (
                "calls" if rules_of(component) and declared != "outside" else declared
            )
    role: Role = node.cache[role_of]
    return role


def call_rules(registry: Registry, node: Node) -> Rules | None:
    """What the node's child gets; None if it has no child."""
    return rules_of(registry.find(node.kind, node.type))
