"""Kettle's classes for fields and rows, as scripts see them."""

from __future__ import annotations

from collections.abc import Callable
from decimal import Decimal
from typing import Any

from gooseneck_plugins.expressions.classes import Int, java_class
from gooseneck_plugins.expressions.values import text_of
from gooseneck_plugins.rows import Field, Layout, Record, Type, converter

_TYPES: dict[int, Type] = {0: "None", 1: "Number", 2: "String", 3: "Date", 4: "Boolean"}
_TYPES |= {5: "Integer", 6: "BigNumber", 8: "Binary", 9: "Timestamp"}
_HELD_AS: dict[Type, Callable[[Any], Any]] = {"String": text_of, "Integer": int, "Number": float}
_HELD_AS |= {"BigNumber": lambda value: Decimal(str(value))}


def _is(*types: Type) -> Callable[[ValueMeta], bool]:
    return lambda meta: meta.field.type in types


def _value_as(type_: Type) -> Callable[[ValueMeta, Any], Any]:
    return lambda meta, value: converter(meta.field, type_)(meta._held(value))


class ValueMeta:
    """A field's name, type and mask."""

    TYPE_NONE, TYPE_NUMBER, TYPE_STRING, TYPE_DATE, TYPE_BOOLEAN = range(5)
    TYPE_INTEGER, TYPE_BIGNUMBER, TYPE_SERIALIZABLE, TYPE_BINARY, TYPE_TIMESTAMP = range(5, 10)

    def __init__(self, name: str, type_: Int = 0, length: Int = -1, precision: Int = -1) -> None:
        self.field = Field(name, _TYPES[type_], length, precision)

    is_string, is_integer, is_number = _is("String"), _is("Integer"), _is("Number")
    is_big_number, is_boolean, is_binary = _is("BigNumber"), _is("Boolean"), _is("Binary")
    is_date, is_numeric = _is("Date", "Timestamp"), _is("Integer", "Number", "BigNumber")
    get_string, get_integer, get_date = _value_as("String"), _value_as("Integer"), _value_as("Date")
    get_number, get_big_number = _value_as("Number"), _value_as("BigNumber")
    get_boolean = _value_as("Boolean")

    def get_name(self) -> str:
        return self.field.name

    def get_type(self) -> Int:
        return next(number for number, type_ in _TYPES.items() if type_ == self.field.type)

    def get_type_desc(self) -> str:
        return self.field.type

    def get_length(self) -> Int:
        return self.field.length

    def get_precision(self) -> Int:
        return self.field.precision

    def get_conversion_mask(self) -> str | None:
        return self.field.mask or None

    def get_decimal_symbol(self) -> str:
        return self.field.decimal or "."

    def get_grouping_symbol(self) -> str:
        return self.field.grouping or ","

    def is_null(self, value: object) -> bool:
        return value is None or value == ""

    def convert_to_normal_storage_type(self, value: object) -> object:
        return value

    def to_string(self) -> str:
        return f"{self.field.name} {self.field.type}"

    def _held(self, value: Any) -> Any:
        convert = _HELD_AS.get(self.field.type)
        return convert(value) if convert and value is not None else value


def meta_of(field: Field) -> ValueMeta:
    meta = ValueMeta(field.name)
    meta.field = field
    return meta


def _field_as(type_: Type) -> Callable[..., Any]:
    def get(meta: RowMeta, row: list[Any], which: int | str, fallback: object = None) -> Any:
        at = meta.layout.position(which) if isinstance(which, str) else which
        value = _value_as(type_)(meta.get_value_meta(at), row[at])
        return fallback if value is None else value

    return get


class RowMeta:
    """The fields of a row."""

    def __init__(self, layout: Layout | None = None) -> None:
        self.layout = layout or Layout()

    get_string, get_integer, get_date = _field_as("String"), _field_as("Integer"), _field_as("Date")
    get_number, get_big_number = _field_as("Number"), _field_as("BigNumber")
    get_boolean = _field_as("Boolean")

    def size(self) -> Int:
        return len(self.layout)

    def get_value_meta(self, index: Int) -> Any:
        return meta_of(self.layout[index]) if 0 <= index < len(self.layout) else None

    def get_value_meta_list(self) -> list[ValueMeta]:
        return [meta_of(field) for field in self.layout]

    def get_field_names(self) -> list[str]:
        return self.layout.names

    def index_of_value(self, name: str) -> Int:
        position = self.layout.find(name)
        return -1 if position is None else position

    def search_value_meta(self, name: str) -> Any:
        return self.get_value_meta(self.index_of_value(name))

    def is_null(self, row: list[Any], index: Int) -> bool:
        return row[index] is None or row[index] == ""


def _own_as(type_: Type) -> Callable[..., Any]:
    def get(row: RowMetaAndData, which: int | str, fallback: object = None) -> Any:
        return _field_as(type_)(row.get_row_meta(), row.get_data(), which, fallback)

    return get


class RowMetaAndData:
    """A row of a result."""

    def __init__(self, meta: RowMeta | None = None, *values: Any) -> None:
        self.record = Record(Layout(), ())
        given = values[0] if len(values) == 1 and isinstance(values[0], list) else values
        for field, value in zip(meta.get_value_meta_list() if meta else (), given, strict=False):
            self.add_value(field, value)

    get_string, get_integer, get_date = _own_as("String"), _own_as("Integer"), _own_as("Date")
    get_number, get_big_number = _own_as("Number"), _own_as("BigNumber")
    get_boolean = _own_as("Boolean")

    def size(self) -> Int:
        return len(self.record.layout)

    def get_row_meta(self) -> RowMeta:
        return RowMeta(self.record.layout)

    def get_value_meta(self, index: Int) -> Any:
        return self.get_row_meta().get_value_meta(index)

    def get_data(self) -> list[object]:
        return list(self.record.values)

    def is_empty_value(self, name: str) -> bool:
        return self.record[name] in (None, "")

    def add_value(self, field: ValueMeta | str, *rest: Any) -> None:
        """A field and its value, or a name, a type and a value."""
        meta = ValueMeta(field, rest[0]) if isinstance(field, str) else field
        layout = self.record.layout.plus([meta.field])
        self.record = Record(layout, (*self.record.values, meta._held(rest[-1])))

    def clone(self) -> RowMetaAndData:
        return row_of(self.record)

    def to_string(self) -> str:
        return ", ".join(f"[{text}]" for text in self.record.shown())


def row_of(record: Record) -> RowMetaAndData:
    row = RowMetaAndData()
    row.record = record
    return row


def _typed(number: int) -> Callable[..., ValueMeta]:
    def field(name: str, length: Int = -1, precision: Int = -1) -> ValueMeta:
        """A field of one type."""
        return ValueMeta(name, number, length, precision)

    return field


_ROW = "org.pentaho.di.core.row"
ROW = java_class("org.pentaho.di.core.RowMetaAndData", RowMetaAndData)
VALUE_META = java_class(f"{_ROW}.ValueMeta", ValueMeta)
VALUE_META_INTERFACE = java_class(f"{_ROW}.ValueMetaInterface", ValueMeta)
NUMBER_FIELD = java_class(f"{_ROW}.value.ValueMetaNumber", _typed(ValueMeta.TYPE_NUMBER))
STRING_FIELD = java_class(f"{_ROW}.value.ValueMetaString", _typed(ValueMeta.TYPE_STRING))
DATE_FIELD = java_class(f"{_ROW}.value.ValueMetaDate", _typed(ValueMeta.TYPE_DATE))
BOOLEAN_FIELD = java_class(f"{_ROW}.value.ValueMetaBoolean", _typed(ValueMeta.TYPE_BOOLEAN))
INTEGER_FIELD = java_class(f"{_ROW}.value.ValueMetaInteger", _typed(ValueMeta.TYPE_INTEGER))
