"""One loop's part in the journal."""

from collections.abc import Iterator, Sequence
from typing import Any

from gooseneck import Call, Result
from gooseneck_plugins.base.work import Work, note_work
from gooseneck_plugins.calls.loop import Loop
from gooseneck_plugins.loops.above import Changes, contexts_above
from gooseneck_plugins.loops.handed_on import (
    ROWS,
    Recalled,
    Withheld,
    recall,
    refuse,
    refuse_for_lack,
    to_keep,
)
from gooseneck_plugins.loops.journal import Journal
from gooseneck_plugins.loops.past_rows import Marks, Match
from gooseneck_plugins.rows import Field, Record
from gooseneck_plugins.rows.fields import TEMPORAL


class _OwnRow(tuple[Record, ...]):
    """The result rows that a child is given. It tells when the child looks at them."""

    def __iter__(self) -> Iterator[Record]:
        note_work(Work(reads_row=True))
        return super().__iter__()

    def __getitem__(self, at: Any) -> Any:
        note_work(Work(reads_row=True))
        return super().__getitem__(at)

    def __reduce__(self) -> tuple[Any, ...]:
        return _OwnRow, (tuple(super().__iter__()),)


class LoopJournal:
    def __init__(self, journal: Journal, loop: Loop, visit: str = "", round_: int = 1) -> None:
        """`visit` is the entry's key; `run --each` has none. `round_` counts the visits."""
        self.has_rows = False
        """Whether any row is done, by this run or an earlier one."""
        self.ran_rows = False
        self._journal = journal
        self._loop = loop
        self._visit = visit
        self._round = round_
        self._fields = ""
        self._entries = [context.location.node or "" for context in contexts_above(loop.context)]
        self._lack = ""
        self._match = Match()
        self._passes_arguments = False

    def open(self) -> Iterator[Recalled]:
        """Match the rows with the journal's. Yields what finished rows that are gone handed on."""
        journal, place, turns = self._journal, self._loop.context, self._loop.turns
        if turns and (first := turns[0]):
            self._fields = journal.digest(sorted(first.layout.names))
            if journal.history.with_rows.get(self._visit, self._fields) != self._fields:
                refuse(place, "the rows have other fields than those that are done")
        # The rows of `run --each` are whichever the user names.
        if not self._visit:
            return
        if past := journal.past_rows.pop(self._visit, None):
            several = bool(turns and turns[0] and len(self._telling_fields(turns[0])) > 1)
            marks = (self._marks(row) for row in turns if row)
            self._match = past.match(marks, has_several_fields=several)
            self._check(self._match)
        unlisted, given_up = self._match.unlisted, list(self._match.left_behind)
        journal.record(
            loop=self._visit, listed=len(turns), unlisted=len(unlisted), given_up=given_up
        )
        writer = "a row of this entry"
        previous = Result(rows=Withheld(lambda: refuse_for_lack(place, ROWS, writer)))
        for key in unlisted:
            yield self._recall(previous, journal.take_done(key, self._round) or {}, writer)

    def watch(self, call: Call) -> None:
        """Learn whether the child depends on more of its row than its parameters."""
        self._passes_arguments = not call.previous.rows
        call.previous.rows = _OwnRow(call.previous.rows)

    def take_up(self, number: int, row: Record) -> tuple[str, Recalled | None]:
        """A row's key, and what it handed on if it is done. Otherwise it is noted as started."""
        journal, place = self._journal, self._loop.context
        key = self._match.done_as.get(number) or journal.key(self._entries, row)
        if (kept := journal.take_done(key, self._round)) is not None:
            return key, self._recall(Result(rows=(row,)), kept, f"its row {number}")
        if journal.take_interrupted(key):
            message = "was under way when an earlier run ended, and now runs again"
            place.warn(f"row {number} ({self._loop.describe(row)}) {message}")
        if self._visit and not self.ran_rows:
            journal.record(anew=self._visit)
        # This row sets again whatever secret those before it did.
        self.ran_rows, self._lack = True, ""
        told = self._told(self._marks(row), number=number, was=self._match.begun_as.get(number))
        journal.record(started=key, **told)
        return key, None

    def ended(
        self, key: str, row: Record, result: Result, work: Work, changes: Sequence[Changes]
    ) -> None:
        place = self._loop.context
        if not result.success or work.hid_failure:
            # Should it leave the list half done, the user must be told which it was.
            wrote = work.effect == "writes"
            described = wrote and place.engine.secrets.redact(f"row {self._loop.describe(row)}")
            self._journal.record(failed=key, **self._told(None, row=described))
            return
        self._note_rows()
        marks = self._marks(row)
        if work.reads_row or self._passes_arguments:
            marks = marks._replace(gets="")
        # After `run --each` nothing follows that could use what a row gives.
        gave = self._visit and to_keep(place, Result(rows=(row,)), result, changes)
        self._journal.record_row(work, done=key, round=self._round, **self._told(marks, gave=gave))

    def close(self) -> None:
        if self._lack:
            refuse_for_lack(self._loop.context, self._lack, "a row of this entry")

    def _check(self, match: Match) -> None:
        place, name = self._loop.context, self._entries[-1]
        if name in self._journal.accepted:
            return
        if match.is_unclear:
            reason = "finished rows have left the list, and new ones may be them with other values"
            refuse(place, reason, f'add --accept "{name}" if they are new')
        if match.left_behind:
            reason = (
                f"left half done, and no longer listed: {'; '.join(match.left_behind.values())}"
            )
            refuse(place, reason, f'have it listed again, or give it up with --accept "{name}"')

    def _recall(self, previous: Result, kept: dict[str, Any], writer: str) -> Recalled:
        self._note_rows()
        recalled = recall(self._loop.context, previous, kept, writer)
        self._lack = recalled.lack or self._lack
        return recalled

    def _telling_fields(self, row: Record) -> list[Field]:
        found = (row.layout.find(name.strip()) for name in self._loop.fields.values())
        return [row.layout[at] for at in {*found} if at is not None] or list(row.layout)

    def _marks(self, row: Record) -> Marks:
        def digest(fields: list[Field]) -> str:
            names = {field.name for field in fields}
            return self._journal.key(self._entries, row, names) if names else ""

        fields = self._telling_fields(row)
        timeless = [field for field in fields if field.type not in TEMPORAL]
        return Marks(self._journal.key(self._entries, row), digest(fields), digest(timeless))

    def _told(self, marks: Marks | None, **details: Any) -> dict[str, Any]:
        """What a row's line holds beside its key."""
        told = {"loop": self._visit, "marks": marks and marks[1:], **details}
        return {name: value for name, value in told.items() if value and self._visit}

    def _note_rows(self) -> None:
        if self._visit and not self.has_rows:
            self._journal.record(has_rows=self._visit, fields=self._fields)
        self.has_rows = True
