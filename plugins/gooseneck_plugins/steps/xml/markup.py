"""Writing names and text as XML."""

import re
from collections.abc import Callable
from typing import Any

from gooseneck_plugins.rows import formatter
from gooseneck_plugins.sdk import Field, GooseneckError, RowError

_NAME = re.compile(r"(?:[^\W\d]|:)[\w.:\u00b7\u0300-\u036f-]*")
_FORBIDDEN = "\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff"
_IN_TEXT = re.compile(f"[&<>\r{_FORBIDDEN}]")
_IN_ATTRIBUTE = re.compile(f'[&<>"\r\n\t{_FORBIDDEN}]')
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}
_ESCAPES |= {space: f"&#{ord(space)};" for space in "\r\n\t"}

Write = Callable[[Any], str | None]


def checked_name(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise GooseneckError(f"{name!r} cannot be the name of an XML element or attribute")
    return name


def writer(field: Field, *, in_attribute: bool = False) -> Write:
    """Writes a field's values as escaped text. Null stays None."""
    write, special = formatter(field), _IN_ATTRIBUTE if in_attribute else _IN_TEXT

    def escape(found: re.Match[str]) -> str:
        if found[0] not in _ESCAPES:
            message = f"field {field.name!r}: XML cannot hold the character {found[0]!r}"
            raise RowError(message, field.name)
        return _ESCAPES[found[0]]

    def escaped(value: Any) -> str | None:
        text = write(value)
        return text and special.sub(escape, text)

    return escaped
