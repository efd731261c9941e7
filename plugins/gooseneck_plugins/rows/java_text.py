"""Values as Java's `toString` spells them, which some steps use instead of a field's mask."""

from datetime import datetime

from gooseneck_plugins.rows.fields import Field
from gooseneck_plugins.rows.instants import Timestamp
from gooseneck_plugins.rows.number_masks import java_double
from gooseneck_plugins.rows.terms import Function, Term, apply

_DATE_MASK = "EEE MMM dd HH:mm:ss zzz yyyy"


def java_timestamp(moment: datetime) -> str:
    whole, _, fraction = Timestamp.pack(moment).partition(".")
    return f"{whole}.{fraction.rstrip('0') or 0}"


_SPELLINGS: dict[str, Function] = {
    "Number": java_double,
    "BigNumber": str,
    "Timestamp": java_timestamp,
}


def java_text(term: Term) -> Term:
    if term.type in _SPELLINGS:
        return apply("String", _SPELLINGS[term.type], term)
    mask = _DATE_MASK if term.type == "Date" else ""
    length = 5 if term.type == "Boolean" else -1
    return term.described(Field(term.field.name, term.type, length, mask=mask)).to("String")


def compatible_text(term: Term) -> Term:
    """The text that conditions search: numbers and dates are spelt without their masks."""
    if term.type in ("Integer", "Number"):
        return java_text(term)
    return (term.described(Field("", "Date")) if term.type == "Date" else term).to("String")
