"""Kettle's serialised rows: the fields' metadata, then each value after a byte for "is null"."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from struct import Struct
from typing import Any

from gooseneck_plugins.rows import Trim, Type, parser
from gooseneck_plugins.rows.instants import Timestamp, from_millis, nanos_of, to_millis
from gooseneck_plugins.sdk import Field, Layout, Row

_TYPE_CODES: dict[Type, int] = {"Number": 1, "String": 2, "Date": 3, "Boolean": 4, "Integer": 5}
_TYPE_CODES |= {"BigNumber": 6, "Binary": 8, "Timestamp": 9}
_TYPES = {code: type_ for type_, code in _TYPE_CODES.items()}
_TRIMS: tuple[Trim, ...] = ("none", "left", "right", "both")
_PLAIN, _UNCONVERTED = 0, 1
_NULL = b"\1"

_INT, _LONG, _DOUBLE, _FLAG = Struct(">i"), Struct(">q"), Struct(">d"), Struct(">?")
_SORTING = Struct(">?i???")
"""Collator off, its strength, descending, padded, and whether dates are lenient."""


def _sized(content: bytes) -> bytes:
    return _INT.pack(len(content)) + content


def _text(text: str) -> bytes:
    return _sized(text.encode()) if text else _INT.pack(-1)


_PACK: dict[Type, Callable[[Any], bytes]] = {
    "String": lambda text: _sized(text.encode()),
    "Integer": _LONG.pack,
    "Number": _DOUBLE.pack,
    "Boolean": _FLAG.pack,
    "Binary": _sized,
    "BigNumber": lambda number: _text(str(number)),
    "Date": lambda moment: _LONG.pack(to_millis(moment)),
    "Timestamp": lambda stamp: _LONG.pack(to_millis(stamp)) + _INT.pack(nanos_of(stamp)),
}


def pack_layout(layout: Layout) -> bytes:
    return _INT.pack(len(layout)) + b"".join(map(_pack_field, layout))


def pack_rows(layout: Layout, rows: Sequence[Row]) -> bytes:
    if not layout:
        return _NULL * len(rows)
    packers = [_PACK.get(field.type, _PACK["String"]) for field in layout]
    return b"".join(
        [
            _NULL if value is None else b"\0" + pack(value)
            for row in rows
            for pack, value in zip(packers, row, strict=True)
        ]
    )


def _pack_field(field: Field) -> bytes:
    origin = comments = ""
    symbols = field.mask, field.decimal, field.grouping, field.currency
    parts = [
        _INT.pack(_TYPE_CODES.get(field.type, _TYPE_CODES["String"])),
        _INT.pack(_PLAIN),
        _text(field.name),
        *map(_INT.pack, (field.length, field.precision)),
        *map(_text, (origin, comments, *symbols)),
        _INT.pack(_TRIMS.index(field.trim)),
        _FLAG.pack(False),
        _text("en-US"),
        _SORTING.pack(True, 0, False, False, field.lenient_date),
        *map(_text, (field.locale, field.time_zone)),
        _FLAG.pack(field.lenient_number),
    ]
    return b"".join(parts)


class CubeReader:
    """What does not fit the format raises EOFError, LookupError, ValueError or struct.error."""

    def __init__(self, read: Callable[[int], bytes]) -> None:
        self._read = read
        described = [self._field() for _ in range(self._number(_INT))]
        self.layout = Layout(field for field, _ in described)
        self._readers = [reader for _, reader in described]

    def rows(self) -> Iterator[Row]:
        read, first, others = self._read, self._readers[:1], self._readers[1:]
        while mark := read(1):
            row = [None if mark == _NULL else value() for value in first]
            row += [None if read(1)[0] else value() for value in others]
            yield tuple(row)

    def _field(self) -> tuple[Field, Callable[[], Any]]:
        type_, storage = _TYPES[self._number(_INT)], self._number(_INT)
        if storage not in (_PLAIN, _UNCONVERTED):
            raise ValueError("indexed storage")
        stored = self._field()[0] if storage == _UNCONVERTED and self._number(_FLAG) else None
        name, length, precision = self._text(), self._number(_INT), self._number(_INT)
        _origin, _comments, mask, decimal, grouping, currency = (self._text() for _ in range(6))
        trim, _ignores_case, _collator = self._number(_INT), self._number(_FLAG), self._text()
        field = Field(name, type_, length, precision, mask, decimal, grouping, currency)._replace(
            trim=_TRIMS[trim],
            lenient_date=_SORTING.unpack(self._read(_SORTING.size))[-1],
            locale=self._text(),
            time_zone=self._text(),
            lenient_number=self._number(_FLAG),
        )
        if storage == _PLAIN:
            return field, self._value_reader(type_)
        parse = parser((stored or field)._replace(type=type_))
        return field, lambda: parse(self._text())

    def _value_reader(self, type_: Type) -> Callable[[], Any]:
        read, long, date_at = self._read, _LONG.unpack, lru_cache(4096)(from_millis)
        readers: dict[Type, Callable[[], Any]] = {
            "String": self._text,
            "Integer": lambda: long(read(8))[0],
            "Number": lambda: _DOUBLE.unpack(read(8))[0],
            "Boolean": lambda: self._number(_FLAG),
            "Binary": self._bytes,
            "BigNumber": lambda: Decimal(self._text()),
            "Date": lambda: date_at(long(read(8))[0]),
            "Timestamp": lambda: Timestamp.of(from_millis(long(read(8))[0]), self._number(_INT)),
        }
        return readers[type_]

    def _number(self, form: Struct) -> Any:
        return form.unpack(self._read(form.size))[0]

    def _bytes(self) -> bytes:
        (size,) = _INT.unpack(self._read(4))
        content = self._read(size) if size > 0 else b""
        if len(content) < size:
            raise EOFError
        return content

    def _text(self) -> str:
        return self._bytes().decode()
