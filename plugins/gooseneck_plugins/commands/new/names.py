"""Python's names for things that are named in other ways."""

import keyword
import re
import unicodedata
from collections.abc import Container

_WORD = re.compile(r"[A-Z]+\d*(?![a-z])|[A-Z]?[a-z]+\d*|\d+")


def snake_case(text: str) -> str:
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    name = "_".join(_WORD.findall(plain)).lower()
    return name if name[:1].isalpha() else f"tag_{name}".rstrip("_")


def pascal_case(text: str) -> str:
    return "".join(word.capitalize() for word in snake_case(text).split("_"))


def unused(name: str, taken: Container[str]) -> str:
    """The name, with a number after it if it is taken or is a keyword."""
    candidate, number = name, 1
    while candidate in taken or keyword.iskeyword(candidate):
        number += 1
        candidate = f"{name}{number}"
    return candidate
