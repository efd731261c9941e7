"""One loop's part in the journal."""

from collections.abc import Sequence

from gooseneck import Result
from gooseneck_plugins.base.work import Work
from gooseneck_plugins.calls.loop import Loop
from gooseneck_plugins.loops.above import Changes, contexts_above
from gooseneck_plugins.loops.handed_on import Recalled, recall, refuse, refuse_for_lack, to_keep
from gooseneck_plugins.loops.journal import Journal
from gooseneck_plugins.rows import Record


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

    def take_up(self, number: int, row: Record) -> tuple[str, Recalled | None]:
        """A row's key, and what it handed on if it is done. Otherwise it is noted as started."""
        journal, place = self._journal, self._loop.context
        if not self._fields:
            self._fields = journal.digest(sorted(row.layout.names))
            if journal.history.with_rows.get(self._visit, self._fields) != self._fields:
                refuse(place, "the rows have other fields than those that are done")
        key = journal.key(self._entries, row)
        if (kept := journal.take_done(key, self._round)) is not None:
            self._note_rows()
            recalled = recall(place, Result(rows=(row,)), kept, f"its row {number}")
            self._lack = recalled.lack or self._lack
            return key, recalled
        if journal.take_interrupted(key):
            message = "was under way when an earlier run ended, and now runs again"
            place.warn(f"row {number} ({self._loop.describe(row)}) {message}")
        if self._visit and not self.ran_rows:
            journal.record(anew=self._visit)
        # This row sets again whatever secret those before it did.
        self.ran_rows, self._lack = True, ""
        journal.record(started=key)
        return key, None

    def ended(
        self, key: str, row: Record, result: Result, work: Work, changes: Sequence[Changes]
    ) -> None:
        if not result.success or work.hid_failure:
            self._journal.record(failed=key)
            return
        self._note_rows()
        self._journal.note_reads(work)
        # After `run --each` nothing follows that could use what a row gives.
        gave = self._visit and to_keep(self._loop.context, Result(rows=(row,)), result, changes)
        self._journal.record_finished(
            done=key, round=self._round, **({"gave": gave} if gave else {})
        )

    def close(self) -> None:
        if self._lack:
            refuse_for_lack(self._loop.context, self._lack, "a row of this entry")

    def _note_rows(self) -> None:
        if self._visit and not self.has_rows:
            self._journal.record(has_rows=self._visit, fields=self._fields)
        self.has_rows = True
