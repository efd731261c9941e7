"""What earlier runs did outside their loops, and how much of that stands.

Each visit to an entry names the visits just before it. So it is known what finished work rests on,
and what is out of date once something before it is done anew.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from gooseneck import Effect
from gooseneck_plugins.base.work import ANYTHING


@dataclass
class Visit:
    after: list[str] = field(default_factory=list)
    success: bool | None = None
    """None if it never ended."""
    errors: int = 0
    effect: Effect = "pure"
    """Its own. A loop's rows and a child job's entries are recorded by themselves."""
    is_loop: bool = False
    calls: bool = False
    dead_end: bool = False
    """Whether it failed, and neither its job nor one above had a hop for that."""
    hid_failure: bool = False
    has_script: bool = False
    has_doubt: bool = False
    """Whether it has a SELECT that may write."""
    waits: bool = False
    settings: str = ""
    gave: dict[str, Any] = field(default_factory=dict)
    changed: list[str] = field(default_factory=list)
    undid: list[str] = field(default_factory=list)
    """As in `Work`, but digests."""
    name: str = ""

    @property
    def wrote(self) -> bool:
        """A doubt counts, unless it gave rows: then it runs again, in a read-only session."""
        return self.effect == "writes" or (self.has_doubt and self.gave.get("rows") != "other")

    @property
    def is_spent(self) -> bool:
        """Today it might wait for what has gone, or clear away what is done."""
        if self.has_script:
            return not self.gave.keys() - {"counts", "exit_status"}
        return self.waits


class History:
    def __init__(self) -> None:
        self.visits: dict[str, Visit] = {}
        self.before_rows: set[str] = set()
        """The visits that came before a finished row. Doing them anew could undo that row."""
        self.with_rows: dict[str, str] = {}
        """The loops that have finished rows, each with a digest of its rows' field names."""
        self._settled: set[str] = set()
        self._followers: dict[str, set[str]] = defaultdict(set)

    def settled(self, key: str) -> Visit | None:
        """The visit, if it ended in an earlier run and its outcome stands."""
        visit = self.visits.get(key)
        return visit if visit and key in self._settled and visit.success is not None else None

    def apply(self, event: Mapping[str, Any]) -> None:
        """Take in an event, whether it is read from the journal or has just been written."""
        if "run" in event:
            self._settle()
        if key := event.get("anew"):
            self._forget_after(key)
        if key := event.get("entry"):
            self.visits[key] = visit = Visit(**event["visit"])
            for earlier in visit.after:
                self._followers[earlier].add(key)
        if key := event.get("has_rows"):
            self.with_rows[key] = event["fields"]
            self.before_rows |= self._before([key], known=self.before_rows)

    def undoers(self, changed_by_rows: set[str]) -> set[str]:
        """The entries that followed a failure which is tried again, and may have undone work."""
        self.before_rows = self._before(self.with_rows)
        failed = {key for key, visit in self.visits.items() if visit.success is False}
        loops = {key for key in failed if self.visits[key].is_loop}
        found = set()
        for cause in (loops | self._due_again()) & failed:
            # What follows a dead end is a sibling, not a handler.
            if self.visits[cause].dead_end:
                continue
            done = set(changed_by_rows)
            for key in self._before([cause]):
                if (visit := self.visits.get(key)) and visit.success:
                    done.update(visit.changed)
            for key in set(self._after(cause)) - self.before_rows:
                undid = set(self.visits[key].undid)
                if undid and done and (ANYTHING in undid | done or undid & done):
                    found.add(self.visits[key].name)
        return found

    def _written(self) -> set[str]:
        return {key for key, visit in self.visits.items() if visit.wrote and visit.success}

    def _due_again(self) -> set[str]:
        """The failures that ended the run."""
        before_writes = self._before(self._written())
        again: set[str] = set()
        for key, visit in self.visits.items():
            if visit.hid_failure or (visit.dead_end and visit.errors):
                again.add(key)
            if visit.dead_end and key not in before_writes:
                again.update(self._causes(key))
        return again - self.before_rows

    def _settle(self) -> None:
        """What wrote stands, with all that led to it, but for the failures that ended the run."""
        written = self._written()
        before_writes = self._before(written)
        self.before_rows = self._before(self.with_rows)
        again = self._due_again()
        for key in again:
            # What handled the failure, such as a mail, is due again if it fails again.
            cause = self.visits.get(key)
            if cause and cause.wrote and not (cause.dead_end or cause.success):
                self._forget_after(key)
        self._settled = (written | before_writes | self.before_rows) - again

    def _causes(self, end: str) -> list[str]:
        """The failures that led to an end, back to the first that did more than draw a verdict."""
        found, waiting, seen = [], [end], {end}
        for key in waiting:
            visit = self.visits.get(key)
            if visit is None or key in self.before_rows:
                continue
            if visit.success is False:
                found.append(key)
                if visit.is_loop or visit.effect != "pure":
                    continue
            waiting += (one for one in visit.after if one not in seen)
            seen.update(visit.after)
        return found

    def _before(self, keys: Iterable[str], known: set[str] | None = None) -> set[str]:
        found: set[str] = set()
        waiting = list(keys)
        for key in waiting:
            for earlier in self.visits[key].after if key in self.visits else ():
                if earlier not in found and earlier not in (known or ()):
                    found.add(earlier)
                    waiting.append(earlier)
        return found

    def _forget_after(self, key: str) -> None:
        for later in list(self._after(key)):
            if later not in self.before_rows and later not in self.with_rows:
                del self.visits[later]
                self._settled.discard(later)

    def _after(self, first: str) -> Iterator[str]:
        waiting, seen = [first], {first}
        for key in waiting:
            for later in self._followers.get(key, set()) - seen:
                if later in self.visits and key in self.visits[later].after:
                    seen.add(later)
                    waiting.append(later)
                    yield later
