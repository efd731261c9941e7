"""Dictionary order, as Java's collator for English has it."""

from functools import cache
from unicodedata import normalize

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


def collation_key(text: str, strength: int) -> str:
    """Text that sorts as this one collates.

    At strength 0 only letters count, at 1 also accents, at 2 also case, and at 3 everything.
    """
    levels = [*map("".join, zip(("", "", ""), *map(_weights, text), strict=True)), text]
    return _END.join(levels[: strength + 1])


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
