"""Java's literals."""

import re

from gooseneck import GooseneckError
from gooseneck.errors import UnsupportedError
from gooseneck_plugins.expressions.java.types import Typed, literal
from gooseneck_plugins.expressions.values import from_units, wrapped

KEYWORDS = {
    "true": literal("boolean", True),
    "false": literal("boolean", False),
    "null": literal("null", None),
}

_ESCAPE = re.compile(r"\\(?:u+([0-9a-fA-F]{4})|([0-3][0-7]{2}|[0-7]{1,2})|(.))")
_ESCAPED = dict(zip("btnfr\"'\\", "\b\t\n\f\r\"'\\", strict=True))


def number(kind: str, spelling: str) -> Typed:
    digits = spelling.lower().replace("_", "")
    if kind == "REAL":
        if digits.endswith("f"):
            raise no_floats()
        return literal("double", float(digits.removesuffix("d")))
    type_, bits = ("long", 64) if digits.endswith("l") else ("int", 32)
    digits = digits.removesuffix("l")
    is_decimal = digits[0] != "0"
    try:
        value = int(digits, 0 if is_decimal or not digits.isdigit() else 8)
    except ValueError:
        raise GooseneckError(f"{spelling} is not a number") from None
    if value > (2 ** (bits - 1) if is_decimal else 2**bits - 1):
        raise GooseneckError(f"{spelling} is too large for {type_}")
    return literal(type_, wrapped(value, bits))


def text(quoted: str) -> str:
    def unescape(found: re.Match[str]) -> str:
        code, octal, letter = found.groups()
        if letter is None:
            return chr(int(code, 16) if code else int(octal, 8))
        if letter not in _ESCAPED:
            raise GooseneckError(f"{found[0]} is no escape; write a backslash as \\\\")
        return _ESCAPED[letter]

    return from_units(_ESCAPE.sub(unescape, quoted[1:-1]))


def no_floats() -> UnsupportedError:
    return UnsupportedError("Java's float is not supported; use double")
