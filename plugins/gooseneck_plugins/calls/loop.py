"""The calls that a Job or Transformation entry asks for, and their joint result."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from gooseneck import Call, Context, Definition, GooseneckError, Level, Result
from gooseneck_plugins.files.logs import open_log
from gooseneck_plugins.files.results import ResultFile, merge_files
from gooseneck_plugins.rows import Record


class LogFile(NamedTuple):
    path: Path
    level: Level
    append: bool
    create_folder: bool


@dataclass
class Loop:
    """One call for each turn. An entry that does not run per row has the one turn None."""

    context: Context
    child: Definition
    turns: Sequence[Record | None]
    call: Callable[[Record | None], Call]
    log_file: LogFile | None = None


def attempt(call: Call) -> Result:
    """Run a child. One that cannot start is a failure too, logged by its caller."""
    assert call.caller is not None
    try:
        return call.caller.engine.execute(call)
    except GooseneckError as error:
        call.caller.log_error(error)
        return Result(success=False, errors=1, rows=call.previous.rows)


def run_loop(loop: Loop, result: Result) -> None:
    """Run the turns, and leave what the entry hands on in `result`."""
    context = loop.context
    with ExitStack() as resources:
        if (log := loop.log_file) and not context.engine.options.inspecting:
            sink = open_log(log.path, append=log.append, create_folder=log.create_folder)
            context.sinks = (*context.sinks, resources.enter_context(sink))
            resources.callback(setattr, context, "sinks", context.run.sinks)
            context.level = log.level
            result.files = merge_files(result.files, [ResultFile.of(context, log.path, "LOG")])
        executor = context.engine.registry.require("executor", "serial").implementation
        files = {file.path: file for file in result.files}
        turns: Iterator[Result] = executor(loop)
        for turn in turns:
            result.errors += turn.errors + (not turn.success and loop.child.kind == "job")
            result.rows, result.counts = turn.rows, turn.counts
            files.update((file.path, file) for file in turn.files)
        result.files = list(files.values())
    result.success = not result.errors
