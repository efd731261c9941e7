"""Changing, cleaning and encoding text."""

from collections.abc import Callable

from gooseneck_plugins.rows import text_functions as text
from gooseneck_plugins.rows.java_text import java_text
from gooseneck_plugins.rows.predicates import empty_as_null
from gooseneck_plugins.rows.terms import Term, apply, constant, otherwise
from gooseneck_plugins.sdk import RowError
from gooseneck_plugins.steps.calculator.operands import Functions, Operands


def _of_text(function: text.TextFunction) -> Callable[[Operands], Term]:
    return lambda x: function(java_text(x.a))


def _length(term: Term) -> Term:
    """In UTF-16 units, as Java counts. Null has none."""
    length = apply(
        "Integer",
        lambda one: len(one if one.isascii() else text.code_units(one)),
        term,
        shortcut=lambda texts: (
            texts.str.len_chars() + texts.str.count_matches(r"[^\x00-\uffff]")
        ).cast(int),
    )
    return otherwise(length, constant("Integer", 0))


def _to_hex(digits: int) -> text.TextFunction:
    return text.text_function(
        lambda one: "".join(f"{unit % 16**digits:0{digits}X}" for unit in text.code_units(one))
    )


def _from_hex(term: Term, digits: int, encoding: str) -> Term:
    def decode(one: str) -> str:
        try:
            return bytes.fromhex("0" * (-len(one) % digits) + one).decode(encoding)
        except ValueError:
            name = term.field.name
            raise RowError(f"field {name!r}: {one!r} is not text in hexadecimal", name) from None

    return apply("String", decode, empty_as_null(term.to("String")))


FUNCTIONS: Functions = {
    "INIT_CAP": _of_text(text.initial_capitals),
    "UPPER_CASE": _of_text(text.upper_case),
    "LOWER_CASE": _of_text(text.lower_case),
    "STRING_LEN": _of_text(_length),
    "REMOVE_CR": _of_text(text.removing(r"\r")),
    "REMOVE_LF": _of_text(text.removing(r"\n")),
    "REMOVE_CRLF": _of_text(text.removing(r"[\r\n]")),
    "REMOVE_TAB": _of_text(text.removing(r"\t")),
    "GET_ONLY_DIGITS": lambda x: text.only_digits(empty_as_null(java_text(x.a))),
    "REMOVE_DIGITS": lambda x: text.without_digits(empty_as_null(java_text(x.a))),
    "MASK_XML": _of_text(text.escape_xml),
    "UNESCAPE_XML": _of_text(text.unescape_xml),
    "USE_CDATA": _of_text(text.in_cdata),
    "ESCAPE_HTML": _of_text(text.escape_html),
    "UNESCAPE_HTML": _of_text(text.unescape_html),
    "ESCAPE_SQL": _of_text(text.escape_sql),
    "SUBSTITUTE_VARIABLE": lambda x: apply("String", x.step.expand, java_text(x.a)),
    "BYTE_TO_HEX_ENCODE": lambda x: _to_hex(2)(x.a.to("String")),
    "CHAR_TO_HEX_ENCODE": lambda x: _to_hex(4)(empty_as_null(x.a.to("String"))),
    "HEX_TO_BYTE_DECODE": lambda x: _from_hex(x.a, 2, "latin-1"),
    "HEX_TO_CHAR_DECODE": lambda x: _from_hex(x.a, 4, "utf-16-be"),
}
