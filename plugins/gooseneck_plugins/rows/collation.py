"""Dictionary order, as Java's collator for the run's locale has it."""

import re
from collections.abc import Callable
from functools import cache, partial
from itertools import product
from unicodedata import normalize

from gooseneck.errors import UnsupportedError
from gooseneck_plugins.base.conventions import conventions

_LETTERS = (
    "_¯,;:!¡?¿/.´`^¨~·¸'\"«»()[]{}§¶©®@¤¢$€£¥*\\&#%+±÷×<=>¬|¦°µ"  # noqa: RUF001
    "0123456789¼½¾abcdðefghijklmnopqrstuvwxyz"
)
_MARKS = (
    " \xa0\r\t\n\f\v\u0301\u0300\u0306\u0302\u030c\u030a\u030d\u0308\u030b\u0303\u0307\u0304"
    "\u0337\u0327\u0328\u0323\u0326\xad-\u2010\u2011\u2012\u2013\u2014\u2015\u2212"
)
"""Spaces, accents and hyphens only decide between texts of the same letters."""
_LIGATURES = {"ß": "ss", "æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE", "þ": "th", "Þ": "TH"}
_END, _PLAIN = "\x00", "\x01"

_ALPHABETS = {
    "cs": "c č, h ch, r ř, s š, z ž",
    "es": "n ñ",
    "hu": "c cs, d đ, g gy, l ly, o ö ő, s sz, u ü ű, z zs",
    "lv": "c č, g ģ, i y, k ķ, l ļ, n ņ, s š, z ž",
    "pl": "a ą, c ć, d đ, e ę, l ł, n ń, o ó, s ś, z ź ż",
    "ro": "a ă, d đ, i î, s ş, t ţ, z ż",
    "ru": "z а б в г д е ж з и й к л м н о п р с т у ф х ц ч ш щ ъ ы ь э ю я",  # noqa: RUF001
    "sk": "a ä, c č, d đ, h ch, l ł, o ô, r ř, s š, z ž ż",
    "tr": "a ä, c ç, g ğ, h ı, o ö, s ş, u ü",  # noqa: RUF001
}
"""A letter of English, and those that follow it as letters in their own right."""
_OTHER_ALPHABETS = """ar be bg da=aa el=; et=w|z fi=w he hi hr=dz|lj|nj is iw ja ko lt=y mk
    nb=aa|(?-i:Y) nn=aa|(?-i:Y) no=aa|(?-i:Y) sl=nj sr sv=w th uk vi zh"""
"""The other languages with rules of their own, each with the ASCII that these move."""
_LAST_MARK_FIRST = "ca", "et", "fr", "is", "lt", "lv", "sq"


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
    if language in _ALPHABETS:
        spelt = _respelling(language)(normalize("NFC", text))
    elif language == "da":
        spelt = text.swapcase()
    letters, marks, cases = map("".join, zip(("", "", ""), *map(_weights, spelt), strict=True))
    marks = marks[::-1] if language in _LAST_MARK_FIRST else marks
    return _END.join((letters, marks, cases, text)[: strength + 1])


@cache
def _respelling(language: str) -> Callable[[str], str]:
    """Writes each letter of its own as the one before it, with a sign that outweighs any other."""
    spellings = {"İ": "I"} if language == "tr" else {}
    for before, *letters in map(str.split, _ALPHABETS[language].split(",")):
        for rank, letter in enumerate(letters):
            for form in map("".join, product(*zip(letter, letter.upper(), strict=True))):
                start = before if form[0] == letter[0] else before.upper()
                spellings[form] = start + chr(0x10FF00 + rank)
    if language == "ru":  # One letter is only another with an accent.
        spellings |= {one: spellings[normalize("NFD", one)[0]] + "\u0308" for one in "ёЁ"}
    return partial(re.compile("|".join(spellings)).sub, lambda found: spellings[found[0]])


@cache
def _unordered(language: str) -> re.Pattern[str] | None:
    moved = dict(entry.partition("=")[::2] for entry in _OTHER_ALPHABETS.split()).get(language)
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
