from collections.abc import Iterator
from itertools import count, islice

from gooseneck_plugins.sdk import Batch, Field, Raw, Settings, Step, setting, step


class AddSequence(Settings):
    field: Raw = setting("valuename")
    use_database: bool = setting(unsupported=True)
    use_counter: bool = True
    counter: Raw = setting("counter_name", doc="Steps that name one counter share its numbers.")
    start: int = setting("start_at", default=1)
    increment: int = setting("increment_by", default=1)
    maximum: int = setting("max_value", default=999_999_999, doc="Past it, the count starts anew.")


@step("Sequence", effect="pure")
async def add_sequence(settings: AddSequence, step: Step) -> None:
    """Add sequence: numbers the rows."""
    key = AddSequence, settings.counter or settings.field
    numbers = step.flow.shared.setdefault(key, _numbers(settings))
    layout = (await step.input.layout()).plus([Field.made(settings.field, "Integer", 10, 0)])

    def number(batch: Batch) -> Batch:
        if batch.is_columnar:
            from gooseneck_plugins.rows.columns import series_of

            added = series_of("Integer", list(islice(numbers, len(batch))))
            return Batch.of_columns(layout, [*batch.columns, added])
        return Batch(layout, [(*row, next(numbers)) for row in batch.rows])

    await step.map_batches(layout, number)


def _numbers(settings: AddSequence) -> Iterator[int]:
    start, increment, maximum = settings.start, settings.increment, settings.maximum
    if (maximum - start) * increment <= 0:
        yield from count(start, increment)
    while True:
        yield from range(start, maximum + (1 if increment > 0 else -1), increment)
