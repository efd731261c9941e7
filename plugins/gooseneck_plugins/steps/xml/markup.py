"""Writing names and text as XML."""

import re
from typing import TYPE_CHECKING

from gooseneck_plugins.rows.terms import Term, apply
from gooseneck_plugins.sdk import GooseneckError, RowError

if TYPE_CHECKING:
    import polars as pl

_NAME = re.compile(r"(?:[^\W\d]|:)[\w.:\u00b7\u0300-\u036f-]*")
_CONTROLS = "\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff"
_FORBIDDEN = re.compile(f"[{_CONTROLS}\ud800-\udfff]")
_IN_TEXT = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"}
_IN_ATTRIBUTE = _IN_TEXT | {'"': "&quot;", "\n": "&#10;", "\t": "&#9;"}


def checked_name(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise GooseneckError(f"{name!r} cannot be the name of an XML element or attribute")
    return name


def escape(text: str, field_name: str, *, in_attribute: bool = False) -> str:
    if found := _FORBIDDEN.search(text):
        message = f"field {field_name!r}: XML cannot hold the character {found[0]!r}"
        raise RowError(message, field_name)
    for character, reference in (_IN_ATTRIBUTE if in_attribute else _IN_TEXT).items():
        text = text.replace(character, reference)
    return text


def escaped(value: Term, *, in_attribute: bool = False) -> Term:
    """A field's values as escaped text. Null stays null."""

    def each(text: str) -> str:
        return escape(text, value.field.name, in_attribute=in_attribute)

    def shortcut(texts: "pl.Series") -> "pl.Series | None":
        if texts.str.contains(f"[{_CONTROLS}]").any():
            return None
        return texts.str.replace_many(_IN_ATTRIBUTE if in_attribute else _IN_TEXT)

    return apply("String", each, value.to("String"), shortcut=shortcut)
