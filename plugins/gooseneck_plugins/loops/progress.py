"""The book-keeping of a loop: which rows are still to run, and how the others ended."""

from collections.abc import Iterator
from typing import NamedTuple

from gooseneck import Context, Level, Result, Run
from gooseneck_plugins.calls.loop import Loop
from gooseneck_plugins.loops.journal import Journal, journal_of
from gooseneck_plugins.rows import Record


class Turn(NamedTuple):
    """One run of the child: its row, and that row's key in the journal."""

    number: int
    row: Record | None
    key: str = ""


class Progress:
    """Hands out turns until one fails, and adds their results to the entry's."""

    def __init__(self, loop: Loop, result: Result) -> None:
        self.loop = loop
        self.finished = 0
        """How many rows have ended, or were done by an earlier run."""
        self._result = result
        self._files = {file.path: file for file in result.files}
        self._keep_going = bool(loop.context.engine.options.extra.get("keep_going"))
        self._failed: list[Turn] = []
        self._skipped = 0
        self._entries = _entries_leading_to(loop)
        self._journal: Journal | None = None
        if loop.per_row and self._entries is not None:
            self._journal = journal_of(loop.context.engine)

    def turns(self) -> Iterator[Turn]:
        """Yield the turns that are still to run, noting each in the journal as started."""
        for number, row in enumerate(self.loop.turns, 1):
            if self.loop.stopped or (self._failed and not self._keep_going):
                return
            if self._journal is None or row is None:
                yield Turn(number, row)
                continue
            key = self._journal.key(self._entries or (), row)
            if self._journal.take_done(key):
                self._skipped += 1
                self.finished += 1
                continue
            if self._journal.take_interrupted(key):
                message = "was under way when an earlier run ended, and now runs again"
                self.loop.context.warn(f"row {number} ({self.loop.describe(row)}) {message}")
            self._journal.started(key)
            yield Turn(number, row, key)

    def ended(self, turn: Turn, result: Result) -> None:
        """Count a turn and write it to the journal. Call it as soon as the turn ends."""
        self.finished += 1
        if not result.success:
            self._failed.append(turn)
        # A job that is told to stop ends quietly between two entries, with its work half done.
        if self._journal and not self.loop.stopped:
            self._journal.ended(turn.key, success=result.success)

    def add_result(self, result: Result) -> None:
        """Add a turn's result to the entry's, in row order. As in Kettle, the last rows win."""
        own = self._result
        own.errors += result.errors + (not result.success and self.loop.child.kind == "job")
        own.rows, own.counts = result.rows, result.counts
        for file in result.files:
            self._files[file.path] = file

    def close(self) -> None:
        """Complete the entry's result, and log the rows that were skipped or failed."""
        loop, log = self.loop, self.loop.context.log
        self._result.files = list(self._files.values())
        self._result.success = not self._result.errors
        if self._skipped:
            log(f"{self._skipped} rows were done by an earlier run", Level.MINIMAL)
        if self._failed and loop.per_row:
            summary = f"{len(self._failed)} of {len(loop.turns)} rows failed"
            if left := len(loop.turns) - self.finished:
                summary += f", and {left} did not start"
            failed = sorted(self._failed, key=lambda turn: turn.number)
            rows = (f"row {number}: {loop.describe(row)}" for number, row, _ in failed if row)
            log("\n  ".join([f"{summary}:", *rows]), Level.ERROR)


IN_A_LOOP = "in a loop"
"""A key of `Call.memory`, which the calls of one loop share."""


def _entries_leading_to(loop: Loop) -> list[str] | None:
    """The names of the entries from the root down to a loop.

    None inside another loop or an executor step, since the journal records only the outer rows.
    """
    if not isinstance(loop.context, Context):
        return []
    run: Run | None = loop.context.run
    while run:
        if IN_A_LOOP in run.call.memory or run.definition.kind != "job":
            return None
        run = run.parent
    return [place.node or "" for place in (*loop.context.run.calls, loop.context.location)]
