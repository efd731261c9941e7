"""Laying tables out for a reader: a line for each hop or field, and scripts as they are."""

import re
from collections.abc import Iterator
from typing import Any

import tomli_w

from gooseneck.definition import Data

_WIDTH = 100
_ROW_WIDTH = 160
_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]|'''")


def render(document: Data) -> str:
    return "\n".join(_table(document, ())).lstrip("\n") + "\n"


def _table(table: Data, path: tuple[str, ...]) -> Iterator[str]:
    sections = {key: value for key, value in table.items() if _is_section((*path, key), value)}
    for key, value in table.items():
        if key not in sections:
            yield f"{_key(key)} = {_value(value)}"
    for key, value in sections.items():
        header = ".".join(map(_key, (*path, key)))
        for item in value if isinstance(value, list) else [value]:
            gap = "" if path else "\n"
            yield f"{gap}[[{header}]]" if isinstance(value, list) else f"{gap}[{header}]"
            yield from _table(item, (*path, key))


def _is_section(path: tuple[str, ...], value: Any) -> bool:
    if isinstance(value, dict):
        return len(path) == 1 or (path[0] != "parameters" and (len(path) == 2 or _is_long(value)))
    if not (isinstance(value, list) and value and all(isinstance(item, dict) for item in value)):
        return False
    return path != ("hops",) and (len(path) == 1 or any(map(_is_long, value)))


def _is_long(table: Data) -> bool:
    has_lines = any(isinstance(value, str) and "\n" in value for value in table.values())
    return has_lines or len(_inline(table)) > _ROW_WIDTH


def _value(value: Any) -> str:
    if isinstance(value, str) and "\n" in value:
        if _NEEDS_ESCAPE.search(value):
            return '"""\n' + "\n".join(_scalar(line)[1:-1] for line in value.split("\n")) + '"""'
        return f"'''\n{value}'''"
    text = _inline(value)
    if isinstance(value, list) and value:
        has_rows = len(value) > 1 and isinstance(value[0], dict | list)
        if has_rows or len(text) > _WIDTH:
            return "[\n" + "".join(f"    {_inline(item)},\n" for item in value) + "]"
    return text


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        pairs = ", ".join(f"{_key(key)} = {_inline(item)}" for key, item in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(_inline, value))}]"
    is_plainer = isinstance(value, str) and ("\\" in value or '"' in value)
    if is_plainer and "'" not in value and value.isprintable():
        return f"'{value}'"
    return _scalar(value)


def _scalar(value: Any) -> str:
    return tomli_w.dumps({"_": value}).removeprefix("_ = ").removesuffix("\n").replace("\t", r"\t")


def _key(key: str) -> str:
    return key if _BARE_KEY.fullmatch(key) else _scalar(key)
