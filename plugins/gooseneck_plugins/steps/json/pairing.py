"""Noticing columns that are equally long by chance, so that a row would mix two items' values."""

from collections.abc import Sequence
from typing import Any

from gooseneck_plugins.steps.json.paths import JsonPath


class Pairing:
    """Paths that start by picking the same items must each get as many values from each item."""

    def __init__(self, paths: Sequence[JsonPath]) -> None:
        self._paths = paths
        groups: dict[str, tuple[JsonPath, dict[int, JsonPath]]] = {}
        for at, path in enumerate(paths):
            for end, move in enumerate(path.moves, 1):
                if move.forks:
                    start = path.moves[:end]
                    key = repr([one.key for one in start])
                    _, rests = groups.setdefault(key, (JsonPath(start), {}))
                    rests[at] = JsonPath(path.moves[end:])
        self._groups = [(start, rests) for start, rests in groups.values() if len(rests) > 1]

    def fault(self, document: Any, columns: Sequence[list[Any]]) -> str | None:
        for start, rests in self._groups:
            items, first = start.find(document), None
            for at, rest in rests.items():
                if len(columns[at]) < 2:
                    continue
                if rest.forks or len(columns[at]) != len(items):
                    counts = [len(rest.find(item, document)) for item in items]
                else:
                    counts = [1] * len(items)
                first = first or (at, counts)
                if counts != first[1]:
                    return self._difference(*first, at, counts)
        return None

    def _difference(self, one: int, ones: list[int], other: int, others: list[int]) -> str:
        item = next(at for at, count in enumerate(ones) if count != others[at])
        return (
            f"in item {item + 1}, {self._paths[one].text} gives {ones[item]} values"
            f" but {self._paths[other].text} gives {others[item]}"
        )
