"""JSONPath with Kettle's rules, under which a missing last name can still count as a null.

That keeps the columns of an array of objects in step. Filters and slices are left to a library.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any

from gooseneck_plugins.sdk import GooseneckError

Move = Callable[[list[Any]], list[Any]]

_QUOTED = r"""'[^']*'|"[^"]*\""""
_SEGMENT = re.compile(
    rf"""(?P<deep>\.(?=\.))
    | \.?(?P<all>\*|\[\s*\*\s*\])
    | \.(?P<name>[^.\[()]+)
    | \.?\[\s*(?P<quoted>{_QUOTED})\s*\]
    | \.?\[\s*(?P<index>-?\d+)\s*\]
    | \.?(?P<several>\[[-\d\s:,]+\])
    | \.?(?P<filter>\[\s*\?\s*\((?:{_QUOTED}|(?!\$[.\[])[^'"])*?\)\s*\])""",
    re.VERBOSE,
)


class JsonPath:
    def __init__(self, path: str, *, missing_is_null: bool) -> None:
        self.text = path
        self._moves: list[Move] = []
        rest = path.strip()
        rest = rest[1:] if rest.startswith(("$", "@")) else f".{rest}"
        while rest:
            segment = _SEGMENT.match(rest)
            if segment is None:
                raise GooseneckError(f"the JSON path {path!r} is not understood from {rest!r} on")
            rest = rest[segment.end() :]
            kind = str(segment.lastgroup)
            self._moves.append(_move(kind, segment[kind], missing_is_null and not rest))

    def find(self, document: Any) -> list[Any]:
        found = [document]
        for move in self._moves:
            found = move(found)
        return found


def _move(kind: str, text: str, missing_is_null: bool) -> Move:
    if kind == "deep":
        return lambda nodes: [one for node in nodes for one in _containers(node)]
    if kind == "all":
        return lambda nodes: [child for node in nodes for child in _children(node)]
    if kind == "index":
        at = int(text)
        return lambda nodes: [n[at] for n in nodes if type(n) is list and -len(n) <= at < len(n)]
    if kind in ("several", "filter"):
        return _by_library(text, also_objects=kind == "filter")
    name = text[1:-1] if kind == "quoted" else text
    if missing_is_null:
        return lambda nodes: [node.get(name) for node in nodes if type(node) is dict]
    return lambda nodes: [node[name] for node in nodes if type(node) is dict and name in node]


def _children(node: Any) -> Any:
    return node.values() if type(node) is dict else node if type(node) is list else ()


def _containers(node: Any) -> Iterator[Any]:
    if type(node) in (dict, list):
        yield node
        for child in _children(node):
            yield from _containers(child)


def _by_library(segment: str, *, also_objects: bool) -> Move:
    import jsonpath

    try:
        find = jsonpath.compile(f"${segment}").findall
    except jsonpath.JSONPathError as error:
        raise GooseneckError(f"{segment} in a JSON path: {error.args[0]}") from None

    def move(nodes: list[Any]) -> list[Any]:
        arrays = [[node] if also_objects and type(node) is dict else node for node in nodes]
        found = [item for array in arrays if type(array) is list for item in find(array)]
        # After `..`, an object is met both in its array and by itself.
        return list({id(n) if type(n) is dict else -at: n for at, n in enumerate(found)}.values())

    return move
