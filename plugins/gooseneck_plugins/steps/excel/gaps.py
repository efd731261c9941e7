"""Cells that are read as null though they are not empty."""

import re
from typing import IO
from zipfile import ZipFile, is_zipfile

_UNWORKED = re.compile(
    rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)
_BLOCK = 1 << 20


def formula_without_result(file: IO[bytes]) -> str | None:
    """The address of one, in an .xlsx file that no spreadsheet program has worked out."""
    if not is_zipfile(file):
        return None
    with ZipFile(file) as archive:
        for name in archive.namelist():
            if name.startswith("xl/worksheets/"):
                with archive.open(name) as sheet:
                    rest = b""
                    while block := sheet.read(_BLOCK):
                        rows, _, rest = (rest + block).rpartition(b"</row>")
                        if b"</f>" in rows and (found := _UNWORKED.search(rows)):
                            return found[1].decode()
    return None
