from collections.abc import Iterator, Sequence

from gooseneck_plugins.rows import BATCH_ROWS
from gooseneck_plugins.rows.compare import empty_is_null
from gooseneck_plugins.rows.conditions import Condition, condition_term
from gooseneck_plugins.runners.flow.deriving import route
from gooseneck_plugins.runners.flow.ports import Input
from gooseneck_plugins.sdk import Batch, Layout, Raw, Settings, Step, setting, step


class JoinRows(Settings):
    main: Raw = setting(inject="MAIN_STEP", doc="Its rows stream by; the others' are held.")
    condition: Condition = setting("compare/condition", inject="CONDITION")
    folder: Raw = setting(
        "directory", inject="TEMP_DIR", no_effect="Kettle's temporary files are not made"
    )
    prefix: Raw = setting(
        inject="TEMP_FILE_PREFIX", no_effect="Kettle's temporary files are not made"
    )
    cache_size: int = setting(inject="MAX_CACHE_SIZE", no_effect="it only tunes Java's memory")


@step("JoinRows", effect="pure", sets=())
async def join_rows(settings: JoinRows, step: Step) -> None:
    """Join rows (cartesian product): every combination of rows that meets the condition."""
    sources = list(dict.fromkeys(channel.source.lower() for channel in step.inbound))
    if settings.main.lower() in sources:
        at = sources.index(settings.main.lower())
        sources[0], sources[at] = sources[at], sources[0]
    main, *others = [step.input_from(source) for source in sources] or [step.input]
    held = [await _all_of(other) for other in others]
    layout = (await main.layout()).plus(field for side in held for field in side.layout)
    step.declare(layout)
    test = None
    async for batch in main:
        for joined in _combinations(batch, held):
            if settings.condition.is_empty:
                await step.emit(joined)
                continue
            test = test or condition_term(
                settings.condition, layout, empty_is_null=empty_is_null(step)
            )
            await route(step, joined, [(None, test)])


async def _all_of(side: Input) -> Batch:
    batches = [batch async for batch in side]
    if sum(map(len, batches)) <= BATCH_ROWS:
        return Batch(await side.layout(), [row for batch in batches for row in batch.rows])
    from gooseneck_plugins.rows.rearranging import stacked

    return stacked(batches)


def _combinations(batch: Batch, sides: Sequence[Batch]) -> Iterator[Batch]:
    if not sides:
        yield batch
        return
    for pairs in _pairs(batch, sides[0], batch.layout.plus(sides[0].layout)):
        yield from _combinations(pairs, sides[1:])


def _pairs(left: Batch, right: Batch, layout: Layout) -> Iterator[Batch]:
    if len(right) == 1:
        yield left.with_constants(layout, right.rows[0])
    elif len(left) * len(right) <= BATCH_ROWS or not layout:
        yield Batch(layout, [one + other for one in left.rows for other in right.rows])
    else:
        from gooseneck_plugins.rows.columns import series_of
        from gooseneck_plugins.rows.rearranging import picked, spread

        for lefts, rights in spread(series_of("Integer", [len(right)] * len(left))):
            columns = [*picked(left, lefts).columns, *picked(right, rights).columns]
            yield Batch.of_columns(layout, columns)
