"""Values on their way into a script and out of it, as JSON."""

from collections.abc import Callable
from typing import Any

from gooseneck_plugins.rows import Field, Type, converter
from gooseneck_plugins.rows.instants import from_millis, to_millis

Convert = Callable[[Any], Any]

_INTO: dict[Type, Convert] = {
    "Date": to_millis,
    "Timestamp": to_millis,
    "BigNumber": float,
    "Binary": list,
}


def into_script(type_: Type) -> Convert:
    """Dates become milliseconds, which the script's side turns into `Date` objects."""
    convert = _INTO.get(type_)
    return lambda value: value if convert is None or value is None else convert(value)


def out_of_script(field: Field) -> Convert:
    """From what `__out` in `step.js` gives for the field's type."""
    if field.type == "Integer":
        return lambda value: None if value is None else int(value)
    if field.type in ("Date", "Timestamp"):
        widen = converter(Field(field.name, "Date"), field.type)
        return lambda value: None if value is None else widen(from_millis(int(value)))
    if field.type in ("Number", "BigNumber"):
        widen = converter(Field(field.name, "Number"), field.type)
        return lambda value: None if value is None else widen(float(value))
    return lambda value: value
