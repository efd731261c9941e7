"""Running rows side by side, with an outcome that does not depend on timing.

Every row starts from the variables as they were before the loop. Logs and results are applied in
row order as rows end, and writes to the spaces above when the last has.
"""

from collections import deque
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from itertools import islice

from gooseneck import Result, Space
from gooseneck.errors import as_error
from gooseneck_plugins.loops.parcel import (
    Changes,
    Parcel,
    Receipt,
    contexts_above,
    pack_surroundings,
)
from gooseneck_plugins.loops.relay import in_worker, outbox, receivers
from gooseneck_plugins.loops.remote import run_parcel
from gooseneck_plugins.loops.tally import Tally, Turn

LOOK_AHEAD = 1000
"""How many ended rows may wait for a slow one before them."""


def run_on(pool: Executor, workers: int, tally: Tally) -> None:
    run = _ParallelRun(pool, tally)
    turns = tally.turns()
    while not tally.loop.stopped:
        room = workers - len(run.running) if len(run.in_order) < workers + LOOK_AHEAD else 0
        for turn in islice(turns, room):
            run.start(turn)
        if not run.running:
            break
        run.collect()
    run.apply_writes()


class _ParallelRun:
    def __init__(self, pool: Executor, tally: Tally) -> None:
        self._pool = pool
        self._tally = tally
        self._place = place = tally.loop.context
        self._surroundings = pack_surroundings(place)
        above = [context.run.space for context in contexts_above(place)]
        self._writes: dict[Space, Changes] = {one: {} for one in (place.engine.globals, *above)}
        self.running: dict[Future[Receipt], Turn] = {}
        self.in_order: deque[tuple[Turn, Future[Receipt]]] = deque()

    def start(self, turn: Turn) -> None:
        # Making a call writes its mappings into the entry's table, which the next must not see.
        table = self._place.space
        before = table.snapshot()
        parcel = Parcel.of(self._surroundings, self._tally.loop.call(turn.row))
        table.restore(before)
        future = self._pool.submit(run_parcel, parcel)
        self.running[future] = turn
        self.in_order.append((turn, future))

    def collect(self) -> None:
        for future in wait(self.running, 0.1, FIRST_COMPLETED).done:
            self._tally.ended(self.running.pop(future), _receipt(future).result)
        while self.in_order and self.in_order[0][1] not in self.running:
            self._apply(*self.in_order.popleft())

    def apply_writes(self) -> None:
        for space, changes in self._writes.items():
            for name in [name for name, value in changes.items() if value is None]:
                if old := space.values.get(name):
                    space.set(name, None, old.origin)
            space.inherit({name: value for name, value in changes.items() if value})

    def _apply(self, turn: Turn, future: Future[Receipt]) -> None:
        place, receipt = self._place, _receipt(future)
        engine = place.engine
        for secret in receipt.secrets:
            engine.secrets.add(secret)
        for record in receipt.log:
            # Each worker warns once; the loop should too.
            if not record.message.startswith("WARNING") or engine.first_time(record.message):
                for sink in place.sinks:
                    sink(record._replace(message=engine.secrets.redact(record.message)))
        if error := future.exception():
            assert isinstance(error, Exception)
            place.log_error(as_error(error).at(place.location))
        for topic, data in receipt.relayed:
            if in_worker(engine):
                outbox(engine).append((topic, data))
            else:
                receivers(engine)[topic](data)
        for changes, written in zip(self._writes.values(), receipt.changes, strict=False):
            changes.update(written)
        self._tally.fold(receipt.result)


def _receipt(future: Future[Receipt]) -> Receipt:
    return Receipt(Result(success=False, errors=1)) if future.exception() else future.result()
