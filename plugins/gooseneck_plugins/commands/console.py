"""What every command that runs a job needs of its process: a console log and a clean stop."""

import gc
import os
import signal
import sys
from collections.abc import Callable
from typing import NoReturn

from gooseneck import Engine, GooseneckError, Level, LogRecord
from gooseneck.errors import as_error


class Terminated(KeyboardInterrupt):
    """SIGTERM, raised as Ctrl-C is."""


def print_record(record: LogRecord) -> None:
    stream = sys.stderr if record.level is Level.ERROR else sys.stdout
    try:
        stream.write(f"{record}\n")
        stream.flush()
    except BrokenPipeError:
        # Whoever read the log has left. That is no reason to leave the work half done.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def print_error(error: Exception, engine: Engine | None = None) -> None:
    message = str(as_error(error))
    print(engine.secrets.redact(message) if engine else message, file=sys.stderr)


def run_process(command: Callable[[list[str]], int]) -> NoReturn:
    """Run a command as this whole process."""

    def terminate(*_: object) -> None:
        raise Terminated

    signal.signal(signal.SIGTERM, terminate)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    # Rows are many short-lived tuples without cycles, which the collector would keep scanning.
    gc.set_threshold(100_000, 20, 20)
    try:
        code = command(sys.argv[1:])
    except KeyboardInterrupt as stop:
        print("Stopped.", file=sys.stderr)
        code = 128 + (signal.SIGTERM if isinstance(stop, Terminated) else signal.SIGINT)
    except GooseneckError as error:
        print_error(error)
        code = 2
    gc.freeze()
    sys.exit(code)
