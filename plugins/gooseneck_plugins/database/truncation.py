"""When a step that loads a table empties it."""

from collections.abc import Iterator
from contextlib import contextmanager

from gooseneck import GooseneckError
from gooseneck_plugins.database.tables import Table
from gooseneck_plugins.runners.flow.effects import writers_beside
from gooseneck_plugins.runners.flow.step import Step


class Truncation:
    """It happens once for all copies of a step: at the first row, or at the end if none came."""

    def __init__(self, step: Step, table: Table, *, needs_rows: bool) -> None:
        self.step, self.table = step, table
        self._needs_rows = needs_rows
        self._key = Truncation, step.node.name

    @property
    def is_owed(self) -> bool:
        step = self.step
        has_rows = step.counts["read"] or any(channel.pending for channel in step.inbound)
        return self._key not in step.flow.shared and bool(has_rows or not self._needs_rows)

    def perform(self) -> None:
        if self.is_owed:
            self.step.flow.shared[self._key] = True
            self.table.truncate()

    def perform_unless_it_can_wait(self) -> None:
        """Where nothing else could tell, it joins the first commit, and is undone with that."""
        if self.is_owed and (self.table.truncation_commits or writers_beside(self.step)):
            self.perform()


@contextmanager
def truncating(
    step: Step, table: Table | None, *, needs_rows: bool = False
) -> Iterator[Truncation | None]:
    """Enter this before the step's first `await`, and give the result to its `Writer`."""
    if table is None:
        yield None
        return
    planned = _planned(step)
    planned.append(truncation := Truncation(step, table, needs_rows=needs_rows))
    try:
        yield truncation
    finally:
        planned.remove(truncation)


def truncate_ahead_of(step: Step, table: Table) -> None:
    """Before loading a table: do now what another step would otherwise do to these rows."""
    for one in _planned(step):
        is_rival = one.step.node is not step.node and one.is_owed and one.table.is_same(table)
        if is_rival and not _follows(one.step, step):
            try:
                one.perform()
            except GooseneckError as error:
                raise GooseneckError(error.message, one.step.location) from None


def _planned(step: Step) -> list[Truncation]:
    planned: list[Truncation] = step.flow.scheduler.shared.setdefault(Truncation, [])
    return planned


def _follows(later: Step, first: Step) -> bool:
    """Whether the transformation itself puts one step's rows after another's."""
    reached = {first, *first.downstream()}
    for _ in later.flow.steps:
        waiting = [s for s in later.flow.steps if s not in reached and reached & set(s.awaited)]
        if not waiting:
            break
        reached.update(*((one, *one.downstream()) for one in waiting))
    return later in reached
