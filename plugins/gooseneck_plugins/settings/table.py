"""A type's settings as the rows of a table, for `gooseneck plugins` and the reference."""

import json
from collections.abc import Iterator

from gooseneck_plugins.settings.shape import Shape


def setting_rows(shape: Shape) -> Iterator[tuple[str, ...]]:
    """For each setting: its path, type, default, XML tag and notes."""
    parts = shape.outline(lambda part: not (part.is_recursion or part.shape.is_table))
    for path, member, above in (part for part in parts if part.is_named):
        xml = member.note("xml", member.name)
        default = json.dumps(member.default, ensure_ascii=False) if member.is_scalar else ""
        yield (
            "".join("[]" if name is ... else f".{name}" for name in path)[1:],
            _type_of(member),
            "required" if member.name in above[-1].schema.get("required", ()) else default,
            xml if isinstance(xml, str) else xml[0],
            " ".join(_notes(member)),
        )


def _type_of(shape: Shape) -> str:
    if shape.type == "array":
        return f"list of {_type_of(shape.item)}"
    return "choice" if shape.choices else {"object": "table"}.get(shape.type, shape.type)


def _notes(shape: Shape) -> Iterator[str]:
    if description := shape.schema.get("description"):
        yield " ".join(description.split())
    if reason := shape.note("no-effect"):
        yield f"Has no effect: {reason}."
    if shape.choices:
        yield f"One of: {', '.join(map(str, shape.choices))}."
    if refused := shape.note("unsupported"):
        yield (
            "Not supported."
            if refused is True
            else f"Not supported: {', '.join(map(str, refused))}."
        )
    if shape.type == "string" and shape.note("expand") == "never":
        yield "No variables."
    if shape.note("secret"):
        yield "Secret."
    if keys := shape.note("inject"):
        yield f"Injection key: {keys if isinstance(keys, str) else ', '.join(keys)}."
