"""Turning bytes into text."""

import codecs
from pathlib import Path

from gooseneck import GooseneckError

_JAVA_NAMES = {
    "macroman": "mac-roman",
    "x-macroman": "mac-roman",
    "unicodelittleunmarked": "utf-16-le",
    "unicodebigunmarked": "utf-16-be",
    "x-utf-16le-bom": "utf-16",
    "windows-31j": "cp932",
    "x-windows-874": "cp874",
    "x-windows-949": "cp949",
    "x-windows-950": "cp950",
    "x-mswin-936": "gbk",
}


def codec_name(java_name: str) -> str:
    """Python's name for an encoding that a step declares. None declared means UTF-8."""
    name = java_name.strip().lower() or "utf-8"
    try:
        return codecs.lookup(_JAVA_NAMES.get(name, name)).name
    except LookupError:
        raise GooseneckError(f"unknown encoding {java_name!r}") from None


def read_config_text(path: Path) -> str:
    """A settings file that declares no encoding: Unicode, with or without a BOM, or Latin-1."""
    from charset_normalizer import from_bytes

    # These limits turn the guessing off: the first of the encodings that fits is taken.
    matches = from_bytes(
        path.read_bytes(),
        steps=1,
        chunk_size=1,
        threshold=float("inf"),
        cp_isolation=["utf_8", "utf_16", "latin_1"],
        preemptive_behaviour=False,
    )
    return str(matches.best())
