"""Walking several sorted inputs side by side, a few batches of each at a time."""

from collections.abc import AsyncIterator, Sequence
from itertools import accumulate

import polars as pl

from gooseneck_plugins.rows import BATCH_ROWS
from gooseneck_plugins.rows.keys import Keys, changes
from gooseneck_plugins.rows.rearranging import stacked
from gooseneck_plugins.runners.flow.cursor import read_at_least
from gooseneck_plugins.runners.flow.ports import Input
from gooseneck_plugins.sdk import Batch, Field, Layout, Step

_WINDOW_ROWS = 3 * BATCH_ROWS


class Side:
    """The rows at hand of one input, in units: single rows or, `by_run`, runs of equal keys."""

    keys: Keys

    def __init__(self, source: Input, key_names: Sequence[str], *, by_run: bool = False) -> None:
        self.source = source
        self.key_names = key_names
        self.batch = Batch(Layout())
        self.bounds = pl.Series([0])
        """Where each unit starts in the batch, and where the last one ends."""
        self.heads = pl.DataFrame()
        """The key of each unit."""
        self.ended = False
        self._by_run = by_run

    @property
    def layout(self) -> Layout:
        return self.batch.layout

    async def open(self) -> None:
        self.batch = Batch(await self.source.layout())
        await self._read()

    async def fill(self) -> None:
        """Have at least one whole unit at hand, unless the input has none left."""
        while self.heads.is_empty() and (len(self.batch) or not self.ended):
            if not self.ended:
                await self._read()
            if not len(self.batch):
                return
            keys = self.keys.frame(self.batch)
            starts = changes(keys).arg_true() if self._by_run else pl.arange(len(keys), eager=True)
            is_whole = self.ended or not self._by_run
            self.bounds = starts.cast(pl.Int64).extend_constant(len(keys), int(is_whole))
            self.heads = keys[self.bounds[:-1]]

    def drop(self, units: int) -> None:
        rows = self.bounds[units]
        self.batch, self.heads = self.batch[rows:], self.heads[units:]
        self.bounds = self.bounds[units:] - rows

    async def _read(self) -> None:
        wanted = max(_WINDOW_ROWS, len(self.batch))
        fresh = await read_at_least(self.source, wanted)
        self.ended = fresh is None or len(fresh) < wanted
        if fresh:
            self.batch = stacked([self.batch, fresh])


async def open_sides(sides: Sequence[Side]) -> list[Side]:
    """Returns those that have rows."""
    for side in sides:
        await side.open()
    return [side for side in sides if len(side.batch)]


async def ranked(
    step: Step, sides: Sequence[Side], like: Sequence[Field] = ()
) -> AsyncIterator[list[pl.Series]]:
    """Numbers that compare as the units at hand do, for each side, until all have been dropped."""
    if not (live := [side for side in sides if len(side.batch)]):
        return
    like = like or _common_fields(live)
    for side in live:
        side.keys = Keys.named(step, side.layout, side.key_names[: len(like)], like)
    while True:
        for side in live:
            await side.fill()
        if not (heads := [side.heads for side in live if len(side.heads)]):
            return
        ranks = live[0].keys.ranks(pl.concat(heads))
        starts = accumulate((len(side.heads) for side in sides), initial=0)
        yield [ranks.slice(at, len(side.heads)) for side, at in zip(sides, starts, strict=False)]


async def meetings(step: Step, sides: Sequence[Side]) -> AsyncIterator[list[pl.Series]]:
    """For each side, which of its units takes part in each meeting; null if none does.

    Of the sides' next units, those with the least key meet. So unsorted keys miss their matches.
    """
    async for ranks in ranked(step, sides):
        ended = [side.ended for side in sides]
        is_sorted = all((one[1:] > one[:-1]).all() for one in ranks)
        units = _meet_sorted(ranks, ended) if is_sorted else _meet_in_turn(ranks, ended)
        yield units
        for side, taken in zip(sides, units, strict=True):
            side.drop(taken.count())


def _common_fields(sides: Sequence[Side]) -> list[Field]:
    """The first side decides a key's type and order, but an Integer meets a Number as a Number."""
    common = []
    for first, *others in zip(*(map(s.layout.field, s.key_names) for s in sides), strict=False):
        widens = first.type == "Integer" and any(other.type == "Number" for other in others)
        common.append(first._replace(type="Number") if widens else first)
    return common


def _meet_sorted(ranks: list[pl.Series], ended: list[bool]) -> list[pl.Series]:
    unfinished = [one[-1] for one, is_over in zip(ranks, ended, strict=True) if not is_over]
    count = min(unfinished, default=max(one[-1] for one in ranks if len(one)))
    units = []
    for one in ranks:
        taken = one.filter(one <= count)
        nobody = pl.repeat(None, count, dtype=pl.Int64, eager=True)
        units.append(nobody.scatter(taken - 1, pl.int_range(len(taken), eager=True)))
    return units


def _meet_in_turn(ranks: list[pl.Series], ended: list[bool]) -> list[pl.Series]:
    # A side that must be read further stops the walk; one that has ended is passed over.
    stop, past = 0, 2**32
    queues = [[*one, past if is_over else stop] for one, is_over in zip(ranks, ended, strict=True)]
    heads = [queue[0] for queue in queues]
    places, sides = [0] * len(ranks), range(len(ranks))
    units: list[list[int | None]] = [[] for _ in sides]
    while stop < (least := min(heads)) < past:
        for side in sides:
            if heads[side] == least:
                units[side].append(places[side])
                places[side] += 1
                heads[side] = queues[side][places[side]]
            else:
                units[side].append(None)
    return [pl.Series(one, dtype=pl.Int64) for one in units]
