"""Set field value, and Set field value to a constant."""

from collections.abc import Iterable

from gooseneck_plugins.rows.terms import constant, parsed, read_all
from gooseneck_plugins.runners.flow.deriving import derive
from gooseneck_plugins.sdk import GooseneckError, Layout, Raw, Settings, Step, setting, step


class NewValue(Settings):
    name: Raw = setting(inject="FIELD_NAME")
    value: str = setting(inject="REPLACE_VALUE")
    mask: Raw = setting(inject="REPLACE_MASK")
    empty_string: bool = setting("set_empty_string", inject="EMPTY_STRING")


class SetValueConstant(Settings):
    use_variables: bool = setting("usevar", inject="USE_VARIABLE")
    fields: list[NewValue] = setting("fields/field", expand_if="use_variables")


@step("SetValueConstant", effect="pure", sets=())
async def set_value_constant(settings: SetValueConstant, step: Step) -> None:
    """Set field value to a constant: overwrites fields, which keep their types."""
    layout = await step.input.layout()
    terms = read_all(layout)
    positions = _positions(layout, (one.name for one in settings.fields))
    for at, one in zip(positions, settings.fields, strict=True):
        field = layout[at]
        text = constant("String", "" if one.empty_string else one.value or None)
        terms[at] = parsed(text, field._replace(mask=one.mask or field.mask)).described(field)
    await derive(step, terms, "SVC001")


class Copy(Settings):
    name: str = setting(inject="FIELD_NAME")
    source: str = setting("replaceby", inject="REPLACE_BY_FIELD_VALUE")


class SetValueField(Settings):
    fields: list[Copy] = setting("fields/field")


@step("SetValueField", effect="pure", sets=())
async def set_value_field(settings: SetValueField, step: Step) -> None:
    """Set field value: overwrites fields with others of the same type, in turn."""
    layout = await step.input.layout()
    terms = read_all(layout)
    positions = _positions(layout, (one.name for one in settings.fields))
    for at, one in zip(positions, settings.fields, strict=True):
        field, source = layout[at], terms[layout.position(one.source)]
        if source.type != field.type:
            message = f"{one.name!r} is a {field.type}, but {one.source!r} is a {source.type}"
            raise GooseneckError(message, one.at())
        terms[at] = source.described(field)
    await derive(step, terms)


def _positions(layout: Layout, names: Iterable[str]) -> list[int]:
    positions: list[int] = []
    for name in names:
        if (at := layout.position(name)) in positions:
            raise GooseneckError(f"the field {name!r} is set twice")
        positions.append(at)
    return positions
