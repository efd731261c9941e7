"""How a run was called, for the rules about parameters."""

from typing import NamedTuple

from gooseneck import Location
from gooseneck_plugins.calls.rules import RULES, Rules
from gooseneck_plugins.inspection.journal import Start


class Mapped(NamedTuple):
    name: str
    value: str
    field: str
    location: Location


def rules_of(start: Start) -> Rules | None:
    caller = start.run.call.caller
    return RULES.get(caller.node.type) if caller else None


def mappings_of(start: Start) -> list[Mapped]:
    caller = start.run.call.caller
    if caller is None or rules_of(start) is None:
        return []
    node = caller.node
    return [
        Mapped(
            one["name"], one.get("value", ""), one.get("field", ""), node.locate(("parameters", at))
        )
        for at, one in enumerate(node.settings.get("parameters", ()))
        if one.get("name")
    ]
