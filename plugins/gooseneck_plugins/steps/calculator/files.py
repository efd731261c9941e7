"""Functions of the file that a field names."""

import codecs
import zlib
from collections.abc import Callable
from io import BytesIO
from typing import Any, BinaryIO

from gooseneck_plugins.base.transfer import digest_of
from gooseneck_plugins.rows import Type
from gooseneck_plugins.rows.java_text import java_text
from gooseneck_plugins.rows.terms import Term, apply
from gooseneck_plugins.sdk import RowError
from gooseneck_plugins.steps.calculator.operands import Functions, Operands

_MARKS = {
    codecs.BOM_UTF8: "UTF-8",
    codecs.BOM_UTF16_LE: "UTF-16LE",
    codecs.BOM_UTF16_BE: "UTF-16BE",
}


def _of_file(
    type_: Type, examine: Callable[[BinaryIO], Any], missing: Any = None
) -> Callable[[Operands], Term]:
    def calculate(x: Operands) -> Term:
        def of_name(name: str | None) -> Any:
            if name is None:
                return missing
            try:
                with x.step.path(name).open("rb") as file:
                    return examine(file)
            except OSError as error:
                if isinstance(error, FileNotFoundError) and not x.fail_if_no_file:
                    return missing
                raise RowError(f"cannot read {name}: {error.strerror}", x.a.field.name) from None

        return apply(type_, of_name, java_text(x.a), takes_null=True)

    return calculate


def _checksum(update: Callable[[bytes, int], int], start: int) -> Callable[[BinaryIO], int]:
    def of_file(file: BinaryIO) -> int:
        checksum = start
        while chunk := file.read(1 << 20):
            checksum = update(chunk, checksum)
        return checksum

    return of_file


def _encoding(file: BinaryIO) -> str:
    """Kettle goes by the byte order mark. Without one, what is not ASCII counts as UTF-8."""
    start = file.read(4096)
    marked = (name for mark, name in _MARKS.items() if start.startswith(mark))
    return next(marked, "US-ASCII" if start.isascii() else "UTF-8")


def _is_well_formed(file: BinaryIO) -> bool:
    from xml.parsers import expat

    try:
        expat.ParserCreate().ParseFile(file)
    except (expat.ExpatError, ValueError, LookupError):
        return False
    return True


def _text_is_well_formed(x: Operands) -> Term:
    return apply(
        "Boolean",
        lambda content: _is_well_formed(BytesIO(content or b"")),
        x.a.to("Binary"),
        takes_null=True,
    )


FUNCTIONS: Functions = {
    "CRC32": _of_file("Integer", _checksum(zlib.crc32, 0), missing=0),
    "ADLER32": _of_file("Integer", _checksum(zlib.adler32, 1), missing=0),
    "MD5": _of_file("String", lambda file: digest_of(file, "md5")),
    "SHA1": _of_file("String", lambda file: digest_of(file, "sha1")),
    "LOAD_FILE_CONTENT_BINARY": _of_file("Binary", lambda file: file.read()),
    "GET_FILE_ENCODING": _of_file("String", _encoding),
    "CHECK_XML_FILE_WELL_FORMED": _of_file("Boolean", _is_well_formed, missing=False),
    "CHECK_XML_WELL_FORMED": _text_is_well_formed,
}
