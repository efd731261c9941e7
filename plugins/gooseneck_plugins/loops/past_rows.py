"""Matching today's rows of a loop with those that earlier runs finished or failed."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Marks(NamedTuple):
    """The digests by which a row is known."""

    key: str
    """Of all its fields."""
    gets: str = ""
    """Of those that become parameters. Empty if the child depends on more."""
    like: str = ""
    """Of the parameters, or else of all its fields, without dates. Empty if none is left."""


@dataclass
class Match:
    done_as: dict[int, str] = field(default_factory=dict)
    """By number, the earlier keys of finished rows that have changed where it does not matter."""
    unlisted: list[str] = field(default_factory=list)
    """The keys of finished rows that are gone, such as files that were moved."""
    begun_as: dict[int, str] = field(default_factory=dict)
    """By number, the earlier keys of rows that did not finish."""
    left_behind: dict[str, str] = field(default_factory=dict)
    """By key, descriptions of the rows that did not finish, and are gone."""
    is_unclear: bool = False
    """Whether rows that look new may be finished ones with other values."""


class PastRows:
    def __init__(self) -> None:
        self._done: list[Marks] = []
        self._begun: dict[str, tuple[Marks, str]] = {}
        """The rows that may have written and did not finish, each with its description."""
        self._listed = 0
        """How long the last list was, with the finished rows that had left it."""
        self._length = 0

    def __bool__(self) -> bool:
        return bool(self._done or self._begun)

    def apply(self, event: Mapping[str, Any]) -> None:
        if "listed" in event:
            self._length, self._listed = event["listed"], event["listed"] + event["unlisted"]
            for key in event["given_up"]:
                del self._begun[key]
        elif key := event.get("started"):
            self._begun.pop(event.get("was", key), None)
            self._begun[key] = Marks(key, *event["marks"]), f"row {event['number']}"
        elif key := event.get("done"):
            self._begun.pop(key, None)
            self._done.append(Marks(key, *event["marks"]))
        elif (begun := self._begun.pop(event["failed"], None)) and "row" in event:
            self._begun[event["failed"]] = begun[0], event["row"]

    def match(self, rows: Iterable[Marks], *, has_several_fields: bool) -> Match:
        """A row is known by all its values, or else by those that its child depends on."""
        spare, others, length = Counter(marks.key for marks in self._done), {}, 0
        for length, marks in enumerate(rows, 1):
            if spare[marks.key]:
                spare[marks.key] -= 1
            else:
                others[length] = marks
        gone: dict[str, list[Marks]] = defaultdict(list)
        for marks in self._done:
            if spare[marks.key]:
                spare[marks.key] -= 1
                gone[marks.gets].append(marks)

        match = Match()
        for number, marks in list(others.items()):
            if marks.gets and marks.key not in self._begun and gone.get(marks.gets):
                match.done_as[number] = gone[marks.gets].pop(0).key
                del others[number]
        unlisted = [marks for alike in gone.values() for marks in alike]
        match.unlisted = [marks.key for marks in unlisted]

        numbers: dict[str, list[int]] = defaultdict(list)
        for number, marks in others.items():
            for mark in filter(None, marks):
                numbers[mark].append(number)
        for key, (marks, description) in self._begun.items():
            alike = (number for mark in marks for number in numbers.get(mark, ()))
            if found := next((one for one in alike if one not in match.begun_as), None):
                match.begun_as[found] = key
            else:
                match.left_behind[key] = description

        if unlisted and length + len(unlisted) > self._listed:
            has_look_alike = any(marks.like in numbers for marks in unlisted)
            all_look_new = len(others) == length >= self._length and not match.begun_as
            match.is_unclear = has_look_alike or (all_look_new and has_several_fields)
        return match
