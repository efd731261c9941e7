"""Functions of text. Positions count from 1."""

from datetime import datetime
from typing import Any
from urllib.parse import quote_plus

from gooseneck.substitution import LENGTH_LIMIT
from gooseneck_plugins.base.text import codec_name
from gooseneck_plugins.expressions.formula.functions import function
from gooseneck_plugins.expressions.formula.values import FormulaError, to_date, to_number, to_text
from gooseneck_plugins.rows.date_masks import date_mask
from gooseneck_plugins.rows.number_masks import number_mask


@function
def len_(text: str) -> int:
    return len(text)


@function
def left(text: str, count: int = 1) -> str:
    return mid(text, 1, count)


@function
def right(text: str, count: int = 1) -> str:
    return mid(text, max(len(text) - count, 0) + 1, count)


@function
def mid(text: str, start: int, count: int) -> str:
    if start < 1 or count < 0:
        raise FormulaError(f"cannot take {count} characters from position {start}")
    return text[start - 1 : start - 1 + count]


@function
def replace(text: str, start: int, count: int, new: str) -> str:
    return left(text, start - 1) + new + text[start - 1 + len(mid(text, start, count)) :]


@function
def substitute(text: str, old: str, new: str, which: int = 0) -> str:
    if not old or not which:
        return text.replace(old, new) if old else text
    parts = text.split(old)
    return old.join(parts[:which]) + new + old.join(parts[which:]) if which < len(parts) else text


@function
def find(part: str, text: str, start: int = 1) -> int:
    if start < 1 or (position := text.find(part, start - 1)) < 0:
        raise FormulaError(f"{part!r} is not in {text!r}")
    return position + 1


@function
def search(part: str, text: str, start: int = 1) -> int:
    return find(part.lower(), text.lower(), start)


@function
def trim(text: str) -> str:
    return " ".join(text.split())


@function
def clean(text: str) -> str:
    return "".join(filter(str.isprintable, text))


@function
def upper(text: str) -> str:
    return text.upper()


@function
def lower(text: str) -> str:
    return text.lower()


@function
def proper(text: str) -> str:
    return text.title()


@function
def rept(text: str, count: int) -> str:
    if count < 0 or count * len(text) > LENGTH_LIMIT:
        raise FormulaError(f"cannot repeat a text {count} times")
    return text * count


@function
def concatenate(*texts: str) -> str:
    return "".join(texts)


@function
def exact(one: str, other: str) -> bool:
    return one == other


@function
def contains(text: str, part: str) -> bool:
    return part in text


@function
def beginswith(text: str, part: str) -> bool:
    return text.startswith(part)


@function
def endswith(text: str, part: str) -> bool:
    return text.endswith(part)


@function
def stringcount(text: str, part: str) -> int:
    return text.count(part) if part else 0


@function
def char(code: int) -> str:
    return chr(code)


@function
def unichar(code: int) -> str:
    return chr(code)


@function
def code(text: str) -> int:
    return ord(text[0])


@function
def unicode(text: str) -> int:
    return ord(text[0])


@function
def urlencode(text: str, encoding: str = "ISO-8859-1") -> str:
    return quote_plus(text, "*", codec_name(encoding))


@function
def t(value: Any) -> str:
    return value if isinstance(value, str) else ""


@function
def text(value: Any, mask: str = "") -> str:
    """The mask is one of Java's."""
    if not mask or value is None or isinstance(value, str):
        return to_text(value)
    if isinstance(value, datetime) or not set(mask) & set("0#"):
        return date_mask(mask).format(to_date(value))
    return number_mask(mask).format(to_number(value))


@function
def fixed(number: float, places: int = 2, ungrouped: bool = False) -> str:
    if places > LENGTH_LIMIT:
        raise FormulaError(f"cannot write {places} decimals")
    return number_mask(f"{'' if ungrouped else '#,##'}0.{'0' * places}".rstrip(".")).format(number)
