"""`gooseneck plugins`."""

import json
from typing import Any

import click

from gooseneck import Component, GooseneckError
from gooseneck.errors import suggest
from gooseneck.registry import Registry
from gooseneck_plugins.commands.columns import aligned
from gooseneck_plugins.commands.shared import engine_options, open_engine
from gooseneck_plugins.settings.kinds import declare
from gooseneck_plugins.settings.shape import shape_of
from gooseneck_plugins.settings.table import setting_rows
from gooseneck_plugins.sources.globals import WITHOUT_SOURCES


@declare("command", "plugins")
@click.command("plugins")
@click.argument("name", required=False)
@click.option("--format", "format_", type=click.Choice(["table", "json"]), default="table")
@engine_options
def plugins(name: str | None, format_: str, **options: Any) -> int:
    """List the steps, entries, sources and other plugins, or show one's settings."""
    with open_engine(extra={WITHOUT_SOURCES: True}, **options) as engine:
        registry = engine.registry
    if name is None:
        listed = [_facts(registry, one) for one in registry.components()] + _listeners(registry)
        rows = [(one["kind"], one["name"], one["package"], one["summary"]) for one in listed]
        text = aligned([("KIND", "NAME", "PACKAGE", "SUMMARY"), *rows])
    else:
        named = _named(registry, name)
        listed = [_facts(registry, one) | {"schema": one.schema} for one in named]
        text = "\n\n".join(_described(registry, one) for one in named)
    click.echo(json.dumps({"plugins": listed}, indent=2) if format_ == "json" else text)
    return 0


def _facts(registry: Registry, component: Component) -> dict[str, Any]:
    return {
        "kind": component.kind,
        "name": component.name,
        "package": registry.package_of(component),
        "summary": component.schema.get("description", "").partition("\n")[0],
    }


def _listeners(registry: Registry) -> list[dict[str, Any]]:
    listed = []
    for package, hooks in sorted(registry.listeners().items()):
        events = sorted({hook.removeprefix("gooseneck_") for hook in hooks} - {"components"})
        if events:
            summary = f"Hears {', '.join(events)}."
            listed += [
                {"kind": "listener", "name": package, "package": package, "summary": summary}
            ]
    return listed


def _named(registry: Registry, name: str) -> list[Component]:
    components = registry.components()
    found = [one for one in components if one.name == name]
    found = found or [one for one in components if one.name.lower() == name.lower()]
    if not found:
        near = suggest(name, (one.name for one in components))
        raise GooseneckError(f"no plugin provides {name!r}{near}")
    return found


def _described(registry: Registry, component: Component) -> str:
    parts = [f"{component}, from {registry.package_of(component)}"]
    parts += filter(None, [component.schema.get("description")])
    if rows := list(setting_rows(shape_of(component))):
        parts += ["", aligned([("SETTING", "TYPE", "DEFAULT", "XML", "NOTES"), *rows])]
    return "\n".join(parts)
