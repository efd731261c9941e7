"""Columns on their way into a script and out of it. The script's side is `lib/cells.js`."""

from array import array
from binascii import a2b_base64, b2a_base64
from collections.abc import Callable
from datetime import datetime
from decimal import Decimal
from functools import cache, partial
from typing import Any

from gooseneck_plugins.base.conventions import run_zone
from gooseneck_plugins.javascript.bridge import EXACT_LIMIT
from gooseneck_plugins.rows import Type
from gooseneck_plugins.rows.instants import Timestamp, from_millis, nanos_of, to_millis
from gooseneck_plugins.rows.number_masks import java_double

Convert = Callable[[Any], Any]


def _base64(content: Any) -> str:
    return b2a_base64(content, newline=False).decode()


def _timestamp(cell: list[Any]) -> datetime:
    return Timestamp.of(from_millis(cell[0]), cell[1])


_PACK: dict[Type, Convert] = {
    "Integer": lambda number: number if abs(number) <= EXACT_LIMIT else str(number),
    "BigNumber": str,
    "Date": to_millis,
    "Timestamp": lambda stamp: (to_millis(stamp), nanos_of(stamp)),
    "Binary": _base64,
}
_UNPACK: dict[Type, Convert] = {
    "Integer": int,
    "BigNumber": lambda cell: Decimal(cell if isinstance(cell, str) else java_double(float(cell))),
    "Timestamp": _timestamp,
    "Binary": a2b_base64,
}


def pack(type_: Type, values: list[Any]) -> Any:
    """A column as JSON values."""
    if type_ == "Number":
        try:
            return {"doubles": _base64(array("d", values)), "nulls": []}
        except TypeError:
            nulls = [at for at, value in enumerate(values) if value is None]
            return pack(type_, [0.0 if one is None else one for one in values]) | {"nulls": nulls}
    if type_ == "Integer" and max(map(abs, filter(None, values)), default=0) <= EXACT_LIMIT:
        return values
    return _each(_PACK.get(type_), values)


def unpack(type_: Type, column: Any) -> list[Any]:
    if type_ == "Date":
        return _each(cache(partial(from_millis, zone=run_zone())), column)
    if type_ != "Number":
        return _each(_UNPACK.get(type_), column)
    values: list[Any] = array("d", a2b_base64(column["doubles"])).tolist()
    for at in column["nulls"]:
        values[at] = None
    return values


def _each(convert: Convert | None, values: list[Any]) -> list[Any]:
    return [None if value is None else convert(value) for value in values] if convert else values
