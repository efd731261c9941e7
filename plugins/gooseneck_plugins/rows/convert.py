"""The one exact implementation of converting a value from one type to another."""

import math
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from decimal import Decimal
from functools import lru_cache, partial
from typing import Any

from gooseneck import GooseneckError
from gooseneck.secrets import MASK
from gooseneck_plugins.base.conventions import Conventions, conventions, run_zone
from gooseneck_plugins.base.zones import Zone
from gooseneck_plugins.rows.calendars import reformed
from gooseneck_plugins.rows.date_masks import DateMask, date_mask
from gooseneck_plugins.rows.errors import RowError
from gooseneck_plugins.rows.fields import DEFAULT_MASKS, NUMERIC, TEMPORAL, Field, Trim, Type
from gooseneck_plugins.rows.instants import Timestamp, as_date, from_millis, to_millis
from gooseneck_plugins.rows.locales import locale_data
from gooseneck_plugins.rows.loose_numbers import (
    WAY_BACK,
    LooseNumberError,
    checks_fraction,
    checks_groups,
    without_fraction,
)
from gooseneck_plugins.rows.number_masks import EXACT, NumberMask, number_mask

Convert = Callable[[Any], Any]

INTEGER_MIN, INTEGER_MAX = -(2**63), 2**63 - 1

SQL_TIMESTAMP = (
    r"([0-9]{4})-([0-9]{1,2})-([0-9]{1,2}) ([0-9]+):([0-9]+):([0-9]+)(?:\.([0-9]{1,9}))?"
)
"""A Timestamp in this form is read whatever the mask, and in the run's zone."""

PLAIN_NUMBER = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]{1,6})?")
"""As Java reads one with no mask. A BigNumber that misses its mask may still be written so."""

SPACES = " \t\r\n\v\f\x1c\x1d\x1e\x1f\u1680\u2028\u2029\u205f\u3000"
SPACES += "".join(chr(code) for code in range(0x2000, 0x200B) if code != 0x2007)
"""What trimming removes. As in Java, a non-breaking space stays."""

TRIMS: dict[Trim, Callable[[str], str]] = {
    "none": str,
    "left": lambda text: text.lstrip(SPACES),
    "right": lambda text: text.rstrip(SPACES),
    "both": lambda text: text.strip(SPACES),
}


def formatter(field: Field) -> Callable[[Any], str | None]:
    """Writes a field's values as text."""
    return converter(field, "String")


def parser(field: Field) -> Convert:
    """Reads a field's values from text, by its mask, symbols and trimming."""
    return converter(field._replace(type="String"), field.type)


def converter(source: Field, target: Type) -> Convert:
    """Converts a field's values by its own metadata. Null stays null; a misfit is a RowError.

    What the field leaves open goes by the zone and the locale of the run that asks for it.
    """
    return _converter(source, target, conventions())


@lru_cache(maxsize=2048)
def _converter(source: Field, target: Type, _: Conventions) -> Convert:
    if target == "None" or (source.type == target and source.trim == "none"):
        return _same
    convert = _conversion(source, target)

    def shown(value: Any) -> str:
        return MASK if source.is_secret else repr(value)

    def checked(value: Any) -> Any:
        if value is None:
            return None
        try:
            return convert(value)
        except LooseNumberError as error:
            message = f"field {source.name!r}: {shown(str(value))} {error}{WAY_BACK}"
            raise RowError(message, source.name, is_loose_number=True) from None
        except (ValueError, ArithmeticError):
            mask = source.mask or (DEFAULT_MASKS[target] if target in TEMPORAL else "")
            by_mask = f" with the mask {mask!r}" if mask and source.type == "String" else ""
            message = f"field {source.name!r}: cannot read {shown(value)} as {target}{by_mask}"
            raise RowError(message, source.name) from None

    return checked


def writing_mask(field: Field) -> NumberMask:
    mask = number_mask_of(field, _writing_pattern(field))
    is_changed = field.read_mask is not None and field.mask not in ("", field.read_mask)
    return mask.unrounded() if field.type == "Number" and is_changed else mask


def _writing_pattern(field: Field) -> str:
    """The field's mask, or else the one that follows from its type, length and precision."""
    length, precision = field.length, field.precision
    if field.mask or length < 1:
        return field.mask or DEFAULT_MASKS[field.type]
    if field.type == "Integer":
        digits = "0" * length
    elif precision < 0:
        digits = "0" * length + ".00"
    else:
        digits = "0" * (length - precision) + "." + "0" * precision
    return f" {digits};-{digits}"


def reading_mask(field: Field) -> NumberMask:
    return number_mask_of(field, field.mask or locale_data().number_mask)


def number_mask_of(field: Field, pattern: str) -> NumberMask:
    return number_mask(pattern, field.decimal, field.grouping, field.currency)


def date_mask_of(field: Field, type_: Type) -> DateMask:
    pattern = field.mask or DEFAULT_MASKS[type_]
    nanos = type_ == "Timestamp"
    return date_mask(pattern, field.locale, field.time_zone, field.lenient_date, nanos)


def _same(value: Any) -> Any:
    return value


def _conversion(source: Field, target: Type) -> Convert:
    if source.type in ("String", "None"):
        return _from_text(source, target)
    if source.type == target:
        return _same
    if target == "String":
        return _to_text(source)
    if source.type in NUMERIC and target in TEMPORAL:
        return partial(_date_from_millis if target == "Date" else _stamp_from_nanos, run_zone())
    if (source.type, target) == ("BigNumber", "Integer") and checks_fraction(source):
        return lambda number: _truncate(without_fraction(number))
    if (source.type, target) not in _BETWEEN:
        raise GooseneckError(f"field {source.name!r}: {source.type} cannot become {target}")
    return _BETWEEN[source.type, target]


def _from_text(source: Field, target: Type) -> Convert:
    trim = TRIMS[source.trim]
    read: Convert
    if target == "String":
        return trim
    if target in NUMERIC:
        read = _number_reader(source, target)
    elif target == "Date":
        read = date_mask_of(source, target).parse
    elif target == "Timestamp":
        read = partial(_read_timestamp, date_mask_of(source, target), run_zone())
    else:
        read = str.encode if target == "Binary" else _text_to_boolean
    return lambda text: read(trimmed) if (trimmed := trim(text)) else None


def _number_reader(source: Field, target: Type) -> Convert:
    mask = reading_mask(source)
    parse, lenient, scale = mask.parse, source.lenient_number, mask.multiplier
    strict = checks_groups(source)
    if target == "Number" and scale != 1:
        # Java divides a percentage as a double, which can differ in the last digit.
        return lambda text: float(EXACT.multiply(parse(text, lenient, strict), scale)) / scale
    if target != "BigNumber":
        narrow = _conversion(source._replace(type="BigNumber"), target)
        return lambda text: narrow(parse(text, lenient, strict))

    def read_big_number(text: str) -> Decimal:
        with suppress(ValueError):
            if (number := parse(text, lenient, strict)).is_finite():
                return number
        if not PLAIN_NUMBER.fullmatch(text):
            raise ValueError(text)
        return Decimal(text)

    return read_big_number


def _read_timestamp(mask: DateMask, zone: Zone, text: str) -> datetime:
    if parts := re.fullmatch(SQL_TIMESTAMP, text):
        with suppress(ValueError, OverflowError):
            moment = datetime(*map(int, parts.groups()[:6]))  # type: ignore[arg-type]
            return Timestamp.of(zone.resolve(reformed(moment)), int((parts[7] or "").ljust(9, "0")))
    return mask.parse(text)


def _to_text(source: Field) -> Convert:
    if source.type in NUMERIC:
        is_plain = source.type == "Integer" and _writing_pattern(source) in ("0", "#")
        return str if is_plain else writing_mask(source).format
    if source.type in TEMPORAL:
        return date_mask_of(source, source.type).format
    if source.type == "Boolean":
        return (("false", "true") if source.length >= 3 else ("N", "Y")).__getitem__
    return bytes.decode


def _text_to_boolean(text: str) -> bool:
    return text.upper() in ("Y", "YES", "TRUE", "1")


def _truncate(number: Decimal) -> int:
    if not INTEGER_MIN - 1 < number < INTEGER_MAX + 1:
        raise OverflowError
    return int(number)


def _round_half_up(number: float) -> int:
    if math.isnan(number):
        return 0
    whole = math.floor(max(min(number, 2.0**63), -(2.0**63)))
    return min(whole + (number - whole >= 0.5), INTEGER_MAX)


def _date_from_millis(zone: Zone, millis: Any) -> datetime:
    return from_millis(int(millis), zone)


def _stamp_from_nanos(zone: Zone, nanos: Any) -> Timestamp:
    seconds, fraction = divmod(int(nanos), 10**9)
    return Timestamp.of(from_millis(seconds * 1000, zone), fraction)


_BETWEEN: dict[tuple[Type, Type], Convert] = {
    ("Integer", "Number"): float,
    ("Integer", "BigNumber"): Decimal,
    ("Number", "Integer"): _round_half_up,
    ("Number", "BigNumber"): lambda number: Decimal(repr(number)),
    ("BigNumber", "Integer"): _truncate,
    ("BigNumber", "Number"): float,
    ("Boolean", "Integer"): int,
    ("Boolean", "Number"): float,
    ("Boolean", "BigNumber"): Decimal,
    ("Integer", "Boolean"): bool,
    ("Number", "Boolean"): lambda number: abs(number) >= 1,
    ("BigNumber", "Boolean"): bool,
    ("Date", "Timestamp"): Timestamp.of,
    ("Timestamp", "Date"): as_date,
    **{(type_, "Integer"): to_millis for type_ in TEMPORAL},
    **{(type_, "Number"): lambda moment: float(to_millis(moment)) for type_ in TEMPORAL},
    **{(type_, "BigNumber"): lambda moment: Decimal(to_millis(moment)) for type_ in TEMPORAL},
}
