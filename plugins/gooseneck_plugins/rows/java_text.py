"""Values as Java's `toString` spells them, which some steps use instead of a field's mask."""

from gooseneck_plugins.rows.fields import Field
from gooseneck_plugins.rows.number_masks import java_double
from gooseneck_plugins.rows.terms import Term, apply

_DATE_MASK = "EEE MMM dd HH:mm:ss zzz yyyy"


def java_text(term: Term) -> Term:
    if term.type == "Number":
        return apply("String", java_double, term)
    if term.type == "BigNumber":
        return apply("String", str, term)
    mask = _DATE_MASK if term.type == "Date" else ""
    length = 5 if term.type == "Boolean" else -1
    return term.described(Field(term.field.name, term.type, length, mask=mask)).to("String")


def compatible_text(term: Term) -> Term:
    """The text that conditions search: numbers and dates are spelt without their masks."""
    if term.type in ("Integer", "Number"):
        return java_text(term)
    return (term.described(Field("", "Date")) if term.type == "Date" else term).to("String")
