"""A type's settings as the rows of a table, for `gooseneck plugins` and the reference."""

import json
from collections.abc import Iterator

from gooseneck_plugins.settings.shape import Shape


def setting_rows(
    shape: Shape, prefix: str = "", enclosing: tuple[str, ...] = ()
) -> Iterator[tuple[str, ...]]:
    """For each setting: its path, type, default, XML tag and notes."""
    for name, member in shape.properties.items():
        xml = member.note("xml", name)
        default = json.dumps(member.default, ensure_ascii=False) if member.is_scalar else ""
        yield (
            prefix + name,
            _type_of(member),
            "required" if name in shape.schema.get("required", ()) else default,
            xml if isinstance(xml, str) else xml[0],
            " ".join(_notes(member)),
        )
        is_list = member.type == "array"
        inner = member.item if is_list else member
        reference = inner.schema.get("$ref")
        if reference not in enclosing:
            within = (*enclosing, reference) if reference else enclosing
            yield from setting_rows(inner, f"{prefix}{name}{'[]' * is_list}.", within)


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
