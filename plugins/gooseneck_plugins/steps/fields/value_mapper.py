from gooseneck_plugins.rows.java_text import compatible_text
from gooseneck_plugins.rows.predicates import empty_as_null, null_test
from gooseneck_plugins.rows.terms import Term, choose, looked_up, parsed, read_all
from gooseneck_plugins.runners.flow.deriving import derive
from gooseneck_plugins.sdk import Field, GooseneckError, Raw, Settings, Step, setting, step


class Pair(Settings):
    source: Raw = setting("source_value", inject="SOURCE", doc="An empty one takes the nulls.")
    target: Raw = setting("target_value", inject="TARGET")


class ValueMapper(Settings):
    field: Raw = setting("field_to_use", inject="FIELDNAME")
    new_field: Raw = setting(
        "target_field", inject="TARGET_FIELDNAME", doc="With none, the field is overwritten."
    )
    default: Raw = setting("non_match_default", inject="NON_MATCH_DEFAULT")
    values: list[Pair] = setting("fields/field")


@step("ValueMapper", effect="pure", sets=())
async def value_mapper(settings: ValueMapper, step: Step) -> None:
    """Value mapper: replaces the listed values of a field with others."""
    layout = await step.input.layout()
    terms = read_all(layout)
    old = terms[at := layout.position(settings.field)]
    found = _targets(settings, old)
    if settings.new_field:
        longest = max(map(len, [settings.default, *(pair.target for pair in settings.values)]))
        field = Field.made(settings.new_field, "String", longest or -1)
        terms.append(empty_as_null(found).described(field))
    else:
        new = parsed(empty_as_null(found), Field(old.field.name, old.type))
        terms[at] = choose(null_test(found, empty_is_null=False), old, new).described(old.field)
    await derive(step, terms)


def _targets(settings: ValueMapper, term: Term) -> Term:
    """Null where nothing is listed for the value; empty where it is to become null."""
    for_null = [pair.target for pair in settings.values if not pair.source]
    if len(for_null) > 1:
        raise GooseneckError("only one source value may be empty")
    table: dict[str | None, str | None] = {pair.source: pair.target for pair in settings.values}
    table[None] = table[""] = "".join(for_null) or None
    return looked_up("String", compatible_text(term), table, settings.default or None)
