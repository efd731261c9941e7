"""Steps that reach outside for each row."""

from collections.abc import Callable, Sequence

from gooseneck_plugins.rows import Batch, Field, Record, Row
from gooseneck_plugins.runners.flow.step import Step


async def row_by_row(
    step: Step, added: Sequence[Field], make: Callable[[Record], Row], code: str
) -> None:
    """Add what `make` returns to each row, leaving out the fields that have no name.

    Each row is sent on by itself, so that a stop or a failure further on prevents the next call.
    """
    incoming = await step.input.layout()
    wanted = [at for at, field in enumerate(added) if field.name]
    layout = incoming.plus(added[at] for at in wanted)

    def extend(row: Row) -> Row:
        values = make(Record(incoming, row))
        return (*row, *[values[at] for at in wanted])

    step.declare(layout)
    async for batch in step.input:
        for row in batch.rows:
            await step.emit_rows(layout, step.each_row(Batch(incoming, [row]), extend, code))
