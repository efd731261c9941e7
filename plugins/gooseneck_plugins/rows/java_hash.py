"""Java's hash of a value, by which Kettle places rows and finds those that it stored."""

import struct
from collections.abc import Sequence
from decimal import Decimal
from functools import reduce
from typing import Any

from gooseneck_plugins.rows import Type, is_null
from gooseneck_plugins.rows.instants import to_millis
from gooseneck_plugins.rows.java_text import hash_code

_NULL_ORDER = "Boolean", "Date", "Number", "String", "Integer", "BigNumber", "Binary", "Timestamp"


def value_hash(type_: Type, value: Any) -> int:
    """A signed number of 32 bits."""
    return (_bits(type_, value) + 2**31) % 2**32 - 2**31


def _bits(type_: Type, value: Any) -> int:
    if is_null(value):
        return 1 << _NULL_ORDER.index(type_) if type_ in _NULL_ORDER else 0
    if type_ == "Boolean":
        return 1231 if value else 1237
    if type_ == "String":
        return hash_code(value)
    if type_ == "Binary":
        return _polynomial(1, memoryview(value).cast("b"))
    if type_ == "BigNumber":
        return _decimal_hash_code(value)
    if type_ == "Number":
        (value,) = struct.unpack(">q", struct.pack(">d", value))
    bits: int = (value if isinstance(value, int) else to_millis(value)) % 2**64
    return bits ^ bits >> 32


def _decimal_hash_code(number: Decimal) -> int:
    sign, digits, exponent = number.as_tuple()
    unscaled = int("".join(map(str, digits)))
    words = [unscaled >> shift & 0xFFFFFFFF for shift in range(0, unscaled.bit_length(), 32)]
    return 31 * _polynomial(0, words[::-1]) * (-1 if sign else 1) - int(exponent)


def _polynomial(start: int, terms: Sequence[int]) -> int:
    return reduce(lambda code, term: (31 * code + term) % 2**32, terms, start)
