"""Kettle's way of running a loop."""

from collections.abc import Iterator

from gooseneck import Result
from gooseneck_plugins.calls.loop import Loop, attempt
from gooseneck_plugins.settings.components import declare


@declare("executor", "serial")
def serial(loop: Loop) -> Iterator[Result]:
    """Runs one turn after another, until one fails."""
    for turn in loop.turns:
        if loop.context.run.stopped:
            return
        result = attempt(loop.call(turn))
        yield result
        if not result.success:
            return
