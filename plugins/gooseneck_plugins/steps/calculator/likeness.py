"""How alike two texts are, and how one sounds."""

import re
from collections.abc import Callable
from importlib import import_module
from itertools import groupby

from gooseneck_plugins.base.extras import require_extras
from gooseneck_plugins.rows.java_text import java_text
from gooseneck_plugins.rows.terms import Function, Term, apply
from gooseneck_plugins.sdk import RowError
from gooseneck_plugins.steps.calculator.operands import Functions, Operands

_ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_SOUNDEX = str.maketrans(_ALPHABET, "01230120022455012623010202")
_REFINED_SOUNDEX = str.maketrans(_ALPHABET, "01360240043788015936020505")
_CODE_LENGTH = 4

# Metaphone: at each letter the first rule that matches gives its sound.
_SILENT_STARTS = re.compile(r"^[KGP](?=N)|^A(?=E)|^W(?=R)|(?<=^W)H")
_SOUNDS = {
    r"(?<=(?P<repeated>[^C]))(?P=repeated)": "",
    r"^[AEIOU]": None,
    r"(?<=M)B$|(?<=S)C(?=[EIY])|(?<=C)K|T(?=CH)": "",
    r"(?<=S)C(?=H)|^C(?=H[AEIOU])": "K",
    r"C(?=IA|H)|S(?=H|I[OA])|T(?=I[OA])": "X",
    r"C(?=[EIY])|Z": "S",
    r"DG[EIY]": "J",
    r"G(?=H(?![AEIOU]))|(?<=.)G(?=N)": "",
    r"G(?=[EIY])": "J",
    r"[CGQ]": "K",
    r"D": "T",
    r"P(?=H)|V": "F",
    r"T(?=H)": "0",
    r"X": "KS",
    r"(?<![CSPTG])H(?=[AEIOU])|[WY](?=[AEIOU])|[BFJKLMNPRST]": None,
}
_RULES = "|".join(f"(?P<rule{number}>{rule})" for number, rule in enumerate(_SOUNDS))
_SOUND_OF = {f"rule{number}": sound for number, sound in enumerate(_SOUNDS.values())}


def _metaphone(text: str) -> str:
    if len(text) < 2:
        return text.upper()
    word, code = _SILENT_STARTS.sub("", re.sub("^X", "S", text.upper())), ""
    for found in re.finditer(_RULES, word):
        sound = _SOUND_OF[found.lastgroup or ""]
        code += found[0] if sound is None else sound
        if len(code) >= _CODE_LENGTH:
            break
    return code[:_CODE_LENGTH]


def _letters(text: str) -> str:
    letters = "".join(filter(str.isalpha, text)).upper()
    if not letters.isascii():
        raise RowError(f"Soundex knows only the letters A to Z, which {text!r} goes beyond")
    return letters


def _runs(letters: str, codes: dict[int, int]) -> str:
    return "".join(code for code, _ in groupby(letters.translate(codes)))


def _soundex(text: str) -> str:
    letters = _letters(text)
    codes = _runs(letters[:1] + re.sub("[HW]", "", letters[1:]), _SOUNDEX)[1:].replace("0", "")
    return letters and (letters[0] + codes).ljust(_CODE_LENGTH, "0")[:_CODE_LENGTH]


def _refined_soundex(text: str) -> str:
    letters = _letters(text)
    return letters[:1] + _runs(letters, _REFINED_SOUNDEX)


def _double_metaphone(x: Operands) -> Term:
    require_extras("DOUBLE_METAPHONE", {"doublemetaphone": "DoubleMetaphone"})
    codes = import_module("doublemetaphone").doublemetaphone

    def encode(text: str) -> str | None:
        return codes(text.strip())[0][:_CODE_LENGTH] if text.strip() else None

    return apply("String", encode, java_text(x.a))


def _measure(name: str, method: str) -> Function:
    require_extras("comparing texts", {"rapidfuzz": "rapidfuzz"})
    measure: Function = getattr(import_module(f"rapidfuzz.distance.{name}"), method)
    return measure


def _distance(name: str) -> Callable[[Operands], Term]:
    return lambda x: apply("Integer", _measure(name, "distance"), java_text(x.a), java_text(x.b))


def _alignment(x: Operands) -> Term:
    """Needleman and Wunsch's score, where every edit costs one and case is ignored."""
    distance = _measure("Levenshtein", "distance")
    texts = java_text(x.a), java_text(x.b)
    return apply("Integer", lambda one, other: -distance(one.lower(), other.lower()), *texts)


def _jaro(x: Operands, *, winkler: bool) -> Term:
    similarity, shared_start = _measure("Jaro", "similarity"), _measure("Prefix", "similarity")

    def score(one: str, other: str) -> float:
        jaro: float = similarity(one, other) if one and other else 0.0
        if not winkler or jaro < 0.7:
            return jaro
        weight = min(0.1, 1 / max(len(one), len(other)))
        return jaro + weight * int(shared_start(one, other)) * (1 - jaro)

    return apply("Number", score, java_text(x.a), java_text(x.b))


FUNCTIONS: Functions = {
    "LEVENSHTEIN_DISTANCE": _distance("Levenshtein"),
    "DAMERAU_LEVENSHTEIN": _distance("OSA"),
    "NEEDLEMAN_WUNSH": _alignment,
    "JARO": lambda x: _jaro(x, winkler=False),
    "JARO_WINKLER": lambda x: _jaro(x, winkler=True),
    "SOUNDEX": lambda x: apply("String", _soundex, java_text(x.a)),
    "REFINED_SOUNDEX": lambda x: apply("String", _refined_soundex, java_text(x.a)),
    "METAPHONE": lambda x: apply("String", _metaphone, java_text(x.a)),
    "DOUBLE_METAPHONE": _double_metaphone,
}
