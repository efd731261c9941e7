"""What a type of node does with values that are unknown."""

from typing import Literal

from gooseneck import Component, Node
from gooseneck.definition import Configured
from gooseneck.registry import Registry
from gooseneck_plugins.runners.nodes import effect_of
from gooseneck_plugins.settings.problems import problems_of

Role = Literal["decides", "copies", "keeps", "recalls", "calls", "outside"]
"""A type states its own as the trait `role`, unless its `calls` or `effect` says it.

decides: what it does depends on what it reads, so it is run only on known values. The default.
copies: only moves text, and does not fail because of what the text is.
keeps: copies fields to variables or to the result, so it is run even on unknown rows.
recalls: gives the rows of the previous result.
calls: runs a child.
outside: is never run.
"""


def role_of(registry: Registry, node: Node) -> Role:
    if role_of not in node.cache:
        component = registry.find(node.kind, node.type)
        if component is None or effect_of(component, node) == "external":
            node.cache[role_of] = "outside"
        elif component.trait("calls"):
            node.cache[role_of] = "calls"
        else:
            node.cache[role_of] = component.trait("role", "decides")
    role: Role = node.cache[role_of]
    return role


def waive_checks(component: Component, configured: Configured) -> None:
    """Let settings be bound although a run would refuse them: a remote child is still followed."""
    configured.cache.setdefault((component, problems_of), [])
