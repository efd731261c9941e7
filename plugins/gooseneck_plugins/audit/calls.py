"""How a run was called, for the rules about parameters."""

from gooseneck_plugins.calls.rules import Rules
from gooseneck_plugins.inspection.journal import Start
from gooseneck_plugins.inspection.roles import call_rules
from gooseneck_plugins.inspection.scan import Assignment, scan_of


def rules_of(start: Start) -> Rules | None:
    caller = start.run.call.caller
    return call_rules(start.run.engine.registry, caller.node) if caller else None


def mappings_of(start: Start) -> list[Assignment]:
    caller = start.run.call.caller
    assignments = scan_of(start.run.engine.registry, caller.node).assignments if caller else []
    return [one for one in assignments if one.scope is None]
