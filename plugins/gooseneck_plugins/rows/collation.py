"""Dictionary order, as Java's collator for the run's locale has it."""

import re
from collections.abc import Callable
from functools import cache, partial
from unicodedata import normalize

from gooseneck.errors import UnsupportedError
from gooseneck_plugins.base.conventions import conventions

_LETTERS = (
    "_¯,;:!¡?¿/.´`^¨~·¸'\"«»()[]{}§¶©®@¤¢$€£¥*\\&#%+±÷×<=>¬|¦°µ"  # noqa: RUF001
    "0123456789¼½¾abcdðefghijklmnopqrstuvwxyz"
)
_MARKS = (
    " \xa0\r\t\n\f\v\u0301\u0300\u0306\u0302\u030c\u030a\u030d\u0308\u030b\u0303\u0307\u0304"
    "\u0337\u0327\u0328\u0323\xad-\u2010\u2011\u2012\u2013\u2014\u2015\u2212"
)
"""Spaces, accents and hyphens only decide between texts of the same letters."""
_LIGATURES = {"ß": "ss", "æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE", "þ": "th", "Þ": "TH"}
_END, _PLAIN = "\x00", "\x01"

_OWN_ALPHABETS = """ar be bg ca cs=ch da=aa el=; et=w|z fi=w he hi hr=dz|lj|nj
    hu=cs|[gl]y|sz|zs is iw ja ko lt=y lv=y mk nb=aa|(?-i:Y) nn=aa|(?-i:Y) no=aa|(?-i:Y) pl ro ru
    sk=ch sl=nj sq sr sv=w th tr=(?-i:I) uk vi zh"""
"""The languages that order letters by rules of their own, each with the ASCII that these move."""
_LAST_MARK_FIRST = "ca", "et", "fr", "is", "lt", "lv", "sq"
_AFTER_N = str.maketrans({"ñ": "n\uffff", "Ñ": "N\uffff"})


def collator(strength: int) -> Callable[[str], str]:
    """Gives texts that sort as their originals collate.

    At strength 0 only letters count, at 1 also accents, at 2 also case, and at 3 everything.
    """
    return partial(_key, conventions().locale.partition("_")[0], strength)


def _key(language: str, strength: int, text: str) -> str:
    if (unordered := _unordered(language)) and (found := unordered.search(text)):
        what = f"ordering {found[0]!r} by the alphabet of {language!r} is not supported"
        raise UnsupportedError(f"{what}; choose another with `locale` in gooseneck.toml")
    spelt = text
    if language == "es":
        spelt = normalize("NFC", text).translate(_AFTER_N)
    elif language == "da":
        spelt = text.swapcase()
    letters, marks, cases = map("".join, zip(("", "", ""), *map(_weights, spelt), strict=True))
    marks = marks[::-1] if language in _LAST_MARK_FIRST else marks
    return _END.join((letters, marks, cases, text)[: strength + 1])


@cache
def _unordered(language: str) -> re.Pattern[str] | None:
    moved = dict(entry.partition("=")[::2] for entry in _OWN_ALPHABETS.split()).get(language)
    return None if moved is None else re.compile(rf"[^\0-\x7f]|{moved}".rstrip("|"), re.I | re.A)


@cache
def _weights(character: str) -> tuple[str, str, str]:
    letters = marks = cases = ""
    for part in _LIGATURES.get(character) or normalize("NFD", character):
        if part in _MARKS:
            marks += chr(2 + _MARKS.index(part))
        elif part >= " ":
            lower = part.lower() if part.lower() in _LETTERS else part
            letters += chr(1 + _LETTERS.index(lower)) if lower in _LETTERS else "\xff" + part
            marks += _PLAIN
            cases += chr(1 + (part != lower) + 2 * (character in _LIGATURES))
    return letters, marks, cases
