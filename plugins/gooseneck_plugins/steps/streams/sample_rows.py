import re

import polars as pl

from gooseneck_plugins.rows.rearranging import widened
from gooseneck_plugins.sdk import Field, GooseneckError, Settings, Step, setting, step

_RANGE = re.compile(r"\s*(\d+)\s*(?:\.\.\s*(\d+)\s*)?")


class SampleRows(Settings):
    lines: str = setting("linesrange", doc="Row numbers and ranges, such as `1,5..9`.")
    line_number_field: str = setting("linenumfield")


@step("SampleRows", effect="pure", sets=())
async def sample_rows(settings: SampleRows, step: Step) -> None:
    """Sample rows: passes the rows with the given numbers."""
    ranges = sorted(_range(settings, part) for part in settings.lines.split(",") if part.strip())
    name = settings.line_number_field
    added = [Field.made(name, "Integer", 10, 0)] if name else []
    step.declare(layout := (await step.input.layout()).plus(added))
    before = sent = 0
    async for batch in step.input:
        for first, last in ranges:
            start, stop = max(first - 1, sent, before), min(last, before + len(batch))
            if start < stop:
                part, sent = batch[start - before : stop - before], stop
                numbers = [pl.int_range(start + 1, stop + 1, eager=True) for _ in added]
                await step.emit(widened(part, layout, numbers))
        before += len(batch)


def _range(settings: SampleRows, text: str) -> tuple[int, int]:
    found = _RANGE.fullmatch(text)
    if not found or int(found[1]) > int(found[2] or found[1]):
        message = f"{text.strip()!r} is neither a row number nor a range such as 5..9"
        raise GooseneckError(message, settings.at("lines"))
    return int(found[1]), int(found[2] or found[1])
