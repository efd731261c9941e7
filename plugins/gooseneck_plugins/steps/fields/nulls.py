"""If field value is null, and Null if."""

import operator
from collections.abc import Iterator
from typing import Annotated

from gooseneck_plugins.rows.compare import empty_is_null
from gooseneck_plugins.rows.fields import TEMPORAL
from gooseneck_plugins.rows.predicates import comparison, null_test
from gooseneck_plugins.rows.specs import TypeSetting
from gooseneck_plugins.rows.terms import Term, choose, constant, parsed, read_all
from gooseneck_plugins.runners.flow.deriving import derive
from gooseneck_plugins.sdk import Field, GooseneckError, Layout, Raw, Settings, Step, setting, step


class FieldDefault(Settings):
    name: Raw = setting(inject="FIELD_NAME")
    value: str = setting(inject="REPLACE_VALUE")
    mask: str = setting(inject="REPLACE_MASK")
    empty_string: bool = setting("set_empty_string", inject="SET_EMPTY_STRING")


class TypeDefault(Settings):
    type: Annotated[TypeSetting, setting("name", inject="TYPE_NAME")] = "None"
    value: str = setting(inject="TYPE_REPLACE_VALUE")
    mask: str = setting(inject="TYPE_REPLACE_MASK")
    empty_string: bool = setting("set_type_empty_string", inject="SET_TYPE_EMPTY_STRING")


class IfNull(Settings):
    value: str = setting("replaceAllByValue", inject="REPLACE_ALL_BY_VALUE")
    mask: str = setting("replaceAllMask", inject="REPLACE_ALL_MASK", doc="For dates only.")
    empty_string: bool = setting("setEmptyStringAll", inject="SET_EMPTY_STRING_ALL")
    by_field: bool = setting("selectFields", inject="SELECT_FIELDS")
    by_type: bool = setting("selectValuesType", inject="SELECT_VALUES_TYPE")
    fields: list[FieldDefault] = setting("fields/field", only_if="by_field")
    types: list[TypeDefault] = setting("valuetypes/valuetype", only_if="by_type")


Default = FieldDefault | TypeDefault | IfNull


@step("IfNull", effect="pure", sets=())
async def if_null(settings: IfNull, step: Step) -> None:
    """If field value is null: replaces the nulls in all fields, in some, or in some types."""
    layout = await step.input.layout()
    terms = read_all(layout)
    for at, default in _defaults(settings, layout):
        field = layout[at]
        mask = default.mask if default is not settings or field.type in TEMPORAL else ""
        is_null = null_test(terms[at], empty_is_null=empty_is_null(step))
        filler = _filler(default, field._replace(mask=mask or field.mask), is_null)
        terms[at] = choose(is_null, filler, terms[at])
    await derive(step, terms, "IFNULL001")


def _defaults(settings: IfNull, layout: Layout) -> Iterator[tuple[int, Default]]:
    if settings.by_field:
        if not settings.fields:
            raise GooseneckError("no field is listed")
        return ((layout.position(one.name), one) for one in settings.fields)
    if settings.by_type:
        if not settings.types:
            raise GooseneckError("no type is listed")
        types = {one.type: one for one in settings.types}
        return ((at, types[field.type]) for at, field in enumerate(layout) if field.type in types)
    return ((at, settings) for at in range(len(layout)))


def _filler(default: Default, field: Field, is_null: Term) -> Term:
    is_empty = default.empty_string and field.type not in TEMPORAL
    text = constant("String", "" if is_empty else default.value or None)
    if (filler := parsed(text, field)).is_constant:
        return filler
    # The text does not fit this field, which matters only where there is a null.
    return parsed(choose(is_null, text, constant("String", None)), field)


class NullValue(Settings):
    name: Raw = setting(inject="FIELDNAME")
    value: Raw = setting(inject="FIELDVALUE")


class NullIf(Settings):
    fields: list[NullValue] = setting("fields/field")


@step("NullIf", effect="pure", sets=())
async def null_if(settings: NullIf, step: Step) -> None:
    """Null if: makes a field null where it has a certain value."""
    layout = await step.input.layout()
    terms = read_all(layout)
    for one in settings.fields:
        term = terms[at := layout.position(one.name)]
        field = Field.made(one.name, "String")._replace(type=term.type, mask=term.field.mask)
        value = parsed(constant("String", one.value), field)
        is_equal = comparison(operator.eq, term, value, empty_is_null=empty_is_null(step))
        terms[at] = choose(is_equal, constant(term.type, None), term)
    await derive(step, terms)
