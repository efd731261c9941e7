from contextlib import closing
from typing import Any

import polars as pl

from gooseneck_plugins.rows import statistics
from gooseneck_plugins.rows.aggregates import COUNTS, PICKS, Aggregate, Subject, Totals, row_count
from gooseneck_plugins.rows.columns import series_of, values_of
from gooseneck_plugins.rows.keys import Keys
from gooseneck_plugins.rows.rearranging import picked, widened
from gooseneck_plugins.runners.flow.channel import Channel
from gooseneck_plugins.runners.flow.cursor import Runs, runs_of
from gooseneck_plugins.sdk import Batch, Field, Layout, Raw, Step, setting, step
from gooseneck_plugins.steps.grouping.settings import AggregateField, Grouping

_RUNNING = "CUM_SUM", "CUM_AVG"


class GroupBy(Grouping):
    all_rows: bool = setting(inject="PASS_ALL_ROWS", doc="Add the aggregates to every row.")
    add_line_number: bool = setting("add_linenr", inject="GROUP_LINE_NUMBER_ENABLED")
    line_number_field: Raw = setting("linenr_fieldname", inject="GROUP_LINE_NUMBER_FIELDNAME")
    temporary_folder: Raw = setting(
        "directory", inject="TEMP_DIRECTORY", no_effect="Kettle's temporary files are not made"
    )
    temporary_prefix: Raw = setting(
        "prefix", inject="TEMP_FILE_PREFIX", no_effect="Kettle's temporary files are not made"
    )


@step("GroupBy", effect="pure", sets=())
async def group_by(settings: GroupBy, step: Step) -> None:
    """Group by: aggregates each run of rows with equal keys, so its input should be sorted."""
    source = await settings.input_layout(step)
    keys = Keys.named(step, source, settings.group_names)
    aggregates = [_aggregate(one, step, source) for one in settings.aggregates]
    summarise = _add_to_rows if settings.all_rows else _summarise
    await summarise(settings, step, source, keys, aggregates)


def _aggregate(wanted: AggregateField, step: Step, source: Layout) -> Aggregate:
    if wanted.type not in _RUNNING:
        return wanted.aggregate(step, source)
    # A running total has a value for each row, and none for the group.
    type_ = wanted.subject_in(step, source).sum_type
    return Aggregate(type_, row_count().folds, lambda rows: series_of(type_, [None] * len(rows)))


async def _summarise(
    settings: GroupBy, step: Step, source: Layout, keys: Keys, aggregates: list[Aggregate]
) -> None:
    pairs = list(zip(settings.aggregates, aggregates, strict=True))
    group = Layout().plus(keys.fields)
    step.declare(layout := group.plus(one.field(source, made, PICKS) for one, made in pairs))
    totals = Totals(step, aggregates)
    async for runs in runs_of(step.input, keys):
        totals.add(runs.ids.to_frame("run"), runs.batch)
        if runs.closed:
            lasts = picked(runs.batch.select(group, keys.positions), runs.ends)
            await step.emit(widened(lasts, layout, totals.take()))
    if settings.wants_a_row and not step.counts["read"]:
        totals.add(pl.DataFrame({"run": [0]}), Batch(source, [(None,) * len(source)]))
        values = (
            0 if one.type == "COUNT_ANY" else values_of(made.type, column)[0]
            for (one, made), column in zip(pairs, totals.take(), strict=True)
        )
        await step.emit(Batch(layout, [(*[None] * len(group), *values)]))


async def _add_to_rows(
    settings: GroupBy, step: Step, source: Layout, keys: Keys, aggregates: list[Aggregate]
) -> None:
    """A group's rows wait in a channel, so on disk if they are many, until it is complete."""
    pairs = zip(settings.aggregates, aggregates, strict=True)
    added = [_field_on_rows(one, made, source) for one, made in pairs]
    is_numbered = bool(settings.add_line_number and settings.line_number_field)
    added += [Field.made(settings.line_number_field, "Integer", 10, 0)] * is_numbered
    step.declare(layout := source.plus(added))
    running = {
        at: _Running(one.subject_in(step, source), added[at], is_average=one.type == "CUM_AVG")
        for at, one in enumerate(settings.aggregates)
        if one.type in _RUNNING
    }
    totals = Totals(step, aggregates)

    def complete(runs: Runs, results: list[pl.Series]) -> Batch:
        columns = [
            running[at].through(runs) if at in running else result.gather(runs.ids)
            for at, result in enumerate(results)
        ]
        return widened(runs.batch, layout, [*columns, *[runs.places + 1] * is_numbered])

    with closing(Channel(step.node.name, step.node.name)) as waiting:
        async for runs in runs_of(step.input, keys):
            totals.add(runs.ids.to_frame("run"), runs.batch)
            if not runs.closed:
                waiting.put(runs.batch)
                continue
            results, earlier = totals.take(), 0
            while waiting.pending:
                batch = waiting.take()
                starts = pl.int_range(len(batch), eager=True) == 0
                await step.emit(complete(Runs(batch, starts, earlier, closed=False), results))
                earlier += len(batch)
            await step.emit(complete(runs, results))


def _field_on_rows(wanted: AggregateField, aggregate: Aggregate, source: Layout) -> Field:
    is_mean = (wanted.type, aggregate.type) == ("CUM_AVG", "Integer")
    size = (10, 0) if wanted.type in COUNTS else (-1, -1)
    field = Field.made(wanted.name, "Number" if is_mean else aggregate.type, *size)
    at = source.find(wanted.subject)
    return field if at is None else field._replace(mask=source[at].mask)


class _Running:
    """The sum or the average of a group's rows so far."""

    def __init__(self, subject: Subject, field: Field, *, is_average: bool) -> None:
        self._type = subject.sum_type
        self._values = subject.converted(self._type)
        self._field = field
        self._is_average = is_average
        self._state: tuple[Any, int] = None, 0

    def through(self, runs: Runs) -> pl.Series:
        amount, count = self._state
        sums, counts = [], []
        values = values_of(self._type, self._values(runs.batch))
        for place, value in zip(runs.places.to_list(), values, strict=True):
            if not place:
                amount, count = None, 0
            if value is not None:
                amount, count = statistics.plus(amount, value), count + 1
            sums.append(amount)
            counts.append(count)
        self._state = amount, count
        if not self._is_average:
            return series_of(self._type, sums)
        if self._type == "Integer":
            sums = [None if one is None else float(one) for one in sums]
        return series_of(self._field.type, list(map(statistics.quotient, sums, counts)))
