"""Functions of text. Positions count from 1."""

import re
import unicodedata
from itertools import groupby
from typing import Any
from urllib.parse import quote

from gooseneck.substitution import LENGTH_LIMIT
from gooseneck_plugins.base.text import codec_name
from gooseneck_plugins.expressions.formula.errors import FormulaError
from gooseneck_plugins.expressions.formula.functions import Units, function
from gooseneck_plugins.expressions.formula.operators import equal
from gooseneck_plugins.expressions.formula.values import flat, to_text
from gooseneck_plugins.expressions.jdk.strings import compiled
from gooseneck_plugins.rows.casing import to_lower, to_upper
from gooseneck_plugins.rows.convert import SPACES

_RUN_OF_SPACES = re.compile(f"([{SPACES}])[{SPACES}]+")
_WILDCARDS = str.maketrans({"?": ".", "*": ".*?"} | {sign: f"\\{sign}" for sign in ".{}()+\\"})


@function
def len_(text: Units) -> int:
    return len(text)


@function
def left(text: Units, count: int = 1) -> Units:
    return text[:count] if count >= 0 else mid(text, 1, count)


@function
def right(text: Units, count: int = 1) -> Units:
    return mid(text, max(len(text) - count, 0) + 1, count)


@function
def mid(text: Units, start: int, count: int) -> Units:
    if start < 1 or count < 0:
        raise FormulaError(f"cannot take {count} characters from position {start}")
    return text[start - 1 : start - 1 + count]


@function
def replace(text: Units, start: int, count: int, new: Units) -> Units:
    return left(text, start - 1) + new + text[start - 1 + len(mid(text, start, count)) :]


@function
def substitute(text: str, old: str, new: str, which: int | None = None) -> str:
    """Occurrences that overlap each count for `which`."""
    if not old or which is None:
        return text.replace(old, new) if old else text
    if which < 1:
        raise FormulaError(f"there is no occurrence {which}")
    at = -1
    for _ in range(which):
        if (at := text.find(old, at + 1)) < 0:
            return text
    return text[:at] + new + text[at + len(old) :]


@function
def find(part: Units, text: Units, start: int = 1) -> int:
    if start < 1 or (position := text.find(part, min(start - 1, len(text)))) < 0:
        raise FormulaError(f"{part!r} is not in {text!r}")
    return position + 1


@function
def search(part: Units, text: Units, start: int = 1) -> int:
    """Beside the wildcards, `[]`, `|`, `^` and `$` mean what they do in a regular expression."""
    pattern = compiled(f"(?i){part.translate(_WILDCARDS)}")
    if not 1 <= start <= len(text) + 1 or not (match := pattern.search(text, start - 1)):
        raise FormulaError(f"{part!r} is not in {text!r}")
    return int(match.start()) + 1


@function
def like(text: str, pattern: str) -> bool:
    """Looks anywhere in the text for a regular expression, in which `*` and `%` are any text."""
    return bool(compiled(re.sub("[*%]", ".*", pattern)).search(text))


@function
def trim(text: str) -> str:
    return _RUN_OF_SPACES.sub(r"\1", text.strip(SPACES))


@function
def clean(text: str, encoding: str = "") -> str:
    codec = codec_name(encoding)
    kept = text.encode(codec, "ignore").decode(codec)
    return "".join(one for one in kept if unicodedata.category(one) not in ("Cc", "Cn"))


@function
def upper(text: str) -> str:
    return to_upper(text)


@function
def lower(text: str) -> str:
    return to_lower(text)


@function
def proper(text: str) -> str:
    """Only a word's first letter changes, and only into one letter."""
    words = ["".join(letters) for _, letters in groupby(text, str.isalpha)]
    return "".join(
        first + word[1:] if len(first := word[0].title()) == 1 else word for word in words
    )


@function
def rept(text: str, count: int) -> str:
    if count < 0 or count * len(text) > LENGTH_LIMIT:
        raise FormulaError(f"cannot repeat a text {count} times")
    return text * count


@function
def concatenate(*values: Any) -> str:
    return "".join(map(to_text, flat(values)))


@function
def exact(one: Any, other: Any) -> bool:
    return equal(one, other)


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
    if code > 255:
        raise FormulaError(f"the code {code} is above 255, and needs UNICHAR")
    return chr(code)


@function
def unichar(code: int) -> Units:
    return chr(code)


@function
def code(text: Units) -> int:
    return ord(text[0])


@function
def unicode(text: Units) -> int:
    return ord(text[0])


@function
def urlencode(text: str, encoding: str = "") -> str:
    return quote(text, "!*'()", codec_name(encoding), "replace")


@function
def t(value: Any) -> str:
    return value if isinstance(value, str) else ""
