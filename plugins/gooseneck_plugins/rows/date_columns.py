"""Columnar shortcuts for date masks. Each gives null for a value that it is not sure of."""

import re
from typing import Literal

import polars as pl

from gooseneck_plugins.rows.convert import SQL_TIMESTAMP
from gooseneck_plugins.rows.date_masks import DateMask
from gooseneck_plugins.rows.fields import Type
from gooseneck_plugins.rows.number_columns import where

PACKED = "%Y-%m-%d %H:%M:%S.%9f"
"""How a Timestamp travels in a column."""

# Polars counts nanoseconds only from 1677 to 2262.
_YEAR = "(?:1[7-9]|2[01])[0-9]{2}"
_WRITTEN = {"yyyy": "%Y", "yy": "%y", "MM": "%m", "M": "%-m", "dd": "%d", "d": "%-d", "DDD": "%j"}
_WRITTEN |= {"HH": "%H", "H": "%-H", "hh": "%I", "h": "%-I", "mm": "%M", "m": "%-M"}
_WRITTEN |= {"ss": "%S", "s": "%-S", "SSS": "%3f"}
_FRACTIONS = {"S" * 6: "%6f", "S" * 9: "%9f"}
_NAMES = {"MMM": "%b", "MMMM": "%B", "E": "%a", "EEE": "%a", "EEEE": "%A", "a": "%p"}
_READ = {"M": "%m", "d": "%d", "H": "%H", "m": "%M", "s": "%S"}
_WHOLE_SETS = [sorted(letters) for letters in ("yMd", "yMdHm", "yMdHms", "yMdHmsS")]


def read_dates(mask: DateMask, target: Type, texts: pl.Series) -> pl.Series | None:
    if target == "Date":
        return _by_mask(mask, target, texts)
    in_sql_form = texts.str.contains(f"^{SQL_TIMESTAMP}$")
    usual = where(texts.str.contains(rf"^{_YEAR}-\d\d-\d\d \d\d:\d\d:[0-5]\d") & in_sql_form, texts)
    stamps = usual.str.to_datetime("%Y-%m-%d %H:%M:%S%.f", time_unit="ns", strict=False)
    others = None if in_sql_form.all() else _by_mask(mask, target, where(~in_sql_form, texts))
    return (stamps if others is None else stamps.fill_null(others)).dt.strftime(PACKED)


def write_dates(mask: DateMask, type_: Type, moments: pl.Series) -> pl.Series | None:
    known = _WRITTEN | (_NAMES if mask.is_english else {})
    known |= _FRACTIONS if type_ == "Timestamp" else {}
    codes = [
        known.get(text * count, "") if count else text.replace("%", "%%")
        for text, count in mask.tokens
    ]
    if mask.zone or not all(codes):
        return None
    if type_ == "Timestamp":
        moments = where(moments.str.contains(f"^{_YEAR}"), moments)
        moments = moments.str.to_datetime(PACKED, time_unit="ns")
    return moments.dt.strftime("".join(codes))


def _by_mask(mask: DateMask, target: Type, texts: pl.Series) -> pl.Series | None:
    letters = sorted(text for text, count in mask.tokens if count)
    if mask.zone or letters not in _WHOLE_SETS:
        return None
    shapes, codes = [], []
    neighbours = zip([("", 0), *mask.tokens], [*mask.tokens[1:], ("", 0)], strict=False)
    for token, (before, after) in zip(mask.tokens, neighbours, strict=True):
        part = _reading(token, target, abuts=bool(before[1] or after[1]))
        if part is None:
            return None
        shapes.append(part[0])
        codes.append(part[1])
    pattern = "".join(codes).replace(".%.f", "%.f", 1)
    if pattern.count("%.f") != "".join(codes).count(".%.f"):
        return None
    texts = where(texts.str.contains(f"^{''.join(shapes)}$"), texts)
    unit: Literal["ms", "ns"] = "ms" if target == "Date" else "ns"
    return texts.str.to_datetime(pattern, time_unit=unit, strict=False, cache=False)


def _reading(token: tuple[str, int], target: Type, *, abuts: bool) -> tuple[str, str] | None:
    """A regular expression for the text that Polars reads as Java does, and Polars' code for it."""
    text, count = token
    if not count:
        return (pl.escape_regex(text), text) if re.fullmatch(r"[-/.:,_ TZ]+", text) else None
    if text == "y":
        return (_YEAR, "%Y") if count == 4 else None
    if text == "S" and count > 3 and target == "Timestamp":
        return None if abuts else ("[0-9]{1,9}", "%.f")
    if text == "S":
        return ("[0-9]{3}", "%3f") if count == 3 else None
    if count > 2 or (abuts and count != 2):
        return None
    return ("[0-5][0-9]" if abuts else "[0-5]?[0-9]"), _READ[text]
