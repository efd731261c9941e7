"""Calling the code of a node."""

from typing import Any

from gooseneck import Context, GooseneckError
from gooseneck.errors import as_error
from gooseneck_plugins.base.work import Work, note_work, watched_work
from gooseneck_plugins.runners.traits import effect_of, read_only_effect_of
from gooseneck_plugins.runners.undefined import require_defined_settings
from gooseneck_plugins.settings.binding import bind
from gooseneck_plugins.settings.shape import shape_of


def call_node(context: Context) -> Any:
    """Call a node's function with its settings."""
    node, engine = context.node, context.engine
    component = engine.registry.require(node.kind, node.type, node.location)
    if not (engine.allows("writes") or engine.allows(read_only_effect_of(component, node))):
        raise GooseneckError(f"{component} is left to a real run")
    if watched_work():
        has_script = any(shape_of(component).holding("javascript", node.settings))
        effect = effect_of(component, node, context.space, with_scripts=False)
        note_work(Work(effect, has_script=has_script))
    if engine.allows("writes"):
        require_defined_settings(component, context)
    try:
        return component.implementation(bind(component, node, context), context)
    except SystemExit as error:
        raise as_error(error) from None
