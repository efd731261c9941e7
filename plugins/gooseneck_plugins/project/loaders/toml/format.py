"""Version 1 of the format. Stored files must keep opening, so it only ever gains keys."""

from typing import Any

from gooseneck.component import Schema
from gooseneck_plugins.project.loaders.kettle.skeleton import CANVAS
from gooseneck_plugins.settings.shape import Shape

VERSION = 1
NODE_LISTS = {"job": "entries", "transformation": "steps"}
OUTCOMES = {"success": True, "failure": False, "always": None}
START = "Start"
LEFT_OVER = "_xml"
"""In any table of settings: the tags of Kettle's that stood there and that no setting reads."""

_TEXT = {"type": "string"}


def table(properties: Schema, *required: str, doc: str = "") -> dict[str, Any]:
    schema = {"type": "object", "properties": properties, "additionalProperties": False}
    return (
        schema
        | ({"required": list(required)} if required else {})
        | ({"description": doc} if doc else {})
    )


def file_schema(kind: str, node: Schema, settings: Schema) -> dict[str, Any]:
    hop = {"from": _TEXT, "to": _TEXT, "enabled": {"type": "boolean", "default": True}}
    if kind == "job":
        hop["when"] = {"enum": list(OUTCOMES)}
    parameter = table({"default": _TEXT, "description": _TEXT}) | {
        "type": ["string", "object"],
        "x-expects": "text in quotes",
    }
    note = table({**CANVAS.properties["notes"].item.schema["properties"], LEFT_OVER: _TEXT})
    properties = {
        "version": {"const": VERSION, "description": "The version of this format."},
        kind: _TEXT | {"description": "Its name."},
        "hops": {"type": "array", "items": table(hop, "from", "to")},
        "parameters": {"type": "object", "additionalProperties": parameter},
        NODE_LISTS[kind]: {"type": "array", "items": node},
        "notes": {"type": "array", "items": note},
        "settings": settings,
    }
    return table(properties, "version", kind)


def node_schema(options: Schema) -> dict[str, Any]:
    """`options` are the schemas of what every node of the kind has."""
    pair = {"type": "array", "minItems": 2, "maxItems": 2, "x-expects": "[x, y]"}
    properties = {
        "name": _TEXT,
        "type": _TEXT | {"description": "Kettle's type id."},
        "drawing": {"type": "integer", "description": "For an entry that is drawn again."},
        "position": pair,
        **{name: schema for name, schema in options.items() if name not in ("x", "y")},
        "xml": _TEXT | {"description": "The settings as Kettle's tags."},
        "settings": {"type": "object"},
    }
    return table(properties, "name", "type")


def loose_schema(kind: str, options: Shape) -> dict[str, Any]:
    """What loading needs. The settings are judged when their node can run, as in XML."""
    return file_schema(
        kind, node_schema(dict.fromkeys(options.properties, True)), {"type": "object"}
    )
