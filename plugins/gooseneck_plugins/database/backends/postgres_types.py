"""PostgreSQL's types as Kettle's, and back."""

import re
from datetime import datetime
from functools import cache
from typing import Any

import psycopg
from psycopg.adapt import AdaptersMap
from psycopg.types.string import TextLoader

from gooseneck import GooseneckError
from gooseneck_plugins.base.conventions import run_zone
from gooseneck_plugins.base.zones import CYCLE, EPOCH, MILLISECOND, Zone, offset_name
from gooseneck_plugins.database.columns import Column, decimal, integer, moment
from gooseneck_plugins.database.infinite_dates import INFINITE
from gooseneck_plugins.database.statements import Slot
from gooseneck_plugins.rows import Field, Type

_INTEGER_LENGTHS = {"int2": 4, "int4": 9, "int8": 15, "oid": 15}
_LOADED = {*_INTEGER_LENGTHS, "float4", "float8", "bool", "bytea"}
_JUST_OUTSIDE = re.compile(r"(0001-12-31(?=.* BC)|10000-01-01)( [\d:.]+[+-][\d:]+)(?: BC)?")
_CASTS: dict[Type, str] = {
    "Integer": "int8",
    "Number": "float8",
    "BigNumber": "numeric",
    "Binary": "bytea",
}


@cache
def adapters() -> AdaptersMap:
    """Leaves all but the simplest types as the server's text, as a JDBC string would be."""
    chosen = AdaptersMap(psycopg.adapters)
    for info in chosen.types:
        for oid in filter(None, (info.array_oid, info.name not in _LOADED and info.oid)):
            chosen.register_loader(oid, TextLoader)
    return chosen


def column_of(described: psycopg.Column, stamp: Type, money_scale: int) -> Column:
    info = adapters().types.get(described.type_code)
    native = info.name if info and info.oid == described.type_code else ""
    name = described.name
    if native in _INTEGER_LENGTHS:
        return integer(name, _INTEGER_LENGTHS[native])
    if native == "numeric":
        return decimal(name, described.precision or 0, described.scale or 0)
    if native == "money":
        return Column(Field.made(name, "Number"), lambda text: _amount(text, money_scale))
    if native in ("float4", "float8"):
        return Column(Field.made(name, "Number", *((8, 8) if native == "float4" else ())))
    if native in ("timestamp", "timestamptz"):
        digits = described.precision
        return moment(name, stamp, 6 if digits is None else digits, _moment)
    if native == "date":
        return moment(name, "Date", parse=_moment)
    if native in ("time", "timetz"):
        return moment(name, "Date", parse=_time_of_day)
    if native in ("bool", "bytea"):
        return Column(Field(name, "Boolean" if native == "bool" else "Binary"))
    is_bounded = native in ("varchar", "bpchar") and described.display_size
    return Column(Field.made(name, "String", described.display_size or -1 if is_bounded else -1))


def _amount(text: str, scale: int) -> float:
    """Whatever signs the server's locale has for it, the text holds all the digits."""
    digits = re.sub("[^0-9]", "", text)
    return float(f"{'-' * ('-' in text or '(' in text)}{digits}e-{scale}")


def _moment(text: str) -> datetime:
    if edge := _JUST_OUTSIDE.fullmatch(text):
        # The session's offset pushes the first or the last hours out of the years 1 to 9999.
        cycles = -1 if edge[1] == "0001-12-31" else 1
        inside = datetime.fromisoformat(("0400-12-31" if cycles < 0 else "9600-01-01") + edge[2])
        return run_zone().at((inside - EPOCH) // MILLISECOND + cycles * CYCLE)
    try:
        return INFINITE.get(text) or datetime.fromisoformat(text)
    except ValueError:
        raise ValueError(f"{text!r} is not in the years 1 to 9999") from None


def _time_of_day(text: str) -> datetime:
    return _moment(f"1970-01-02 00{text[2:]}" if text.startswith("24") else f"1970-01-01 {text}")


def moment_text(moment: datetime) -> str:
    """As the Java driver spells it. A column with no zone ignores the offset."""
    text = moment.isoformat(" ").removesuffix(":00")
    return text[:26].rstrip("0") + text[26:] if moment.microsecond else text


def zone_setting(zone: Zone) -> str:
    """To the server, the sign of an offset that stands for a zone is reversed."""
    key: str | None = getattr(zone.rules, "key", None)
    if not key and zone.saves_daylight:
        advice = "set `time_zone` in gooseneck.toml"
        raise GooseneckError(f"PostgreSQL needs a name for the time zone in {zone.name}; {advice}")
    return key or (offset_name(-zone.standard) if zone.standard else "UTC")


def cast_of(slot: Slot, *, has_booleans: bool) -> str:
    """The type that a value is sent as. Text and dates take that of their column, if any."""
    if slot.field.type == "Boolean" and has_booleans:
        return "bool"
    return _CASTS.get(slot.field.type, slot.native)


def as_text(value: Any) -> str:
    """For values that JSON has no form for."""
    return "\\x" + value.hex() if isinstance(value, bytes) else str(value)
