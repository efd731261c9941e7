"""Copying the log to a file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gooseneck import GooseneckError
from gooseneck.log import LogRecord, LogSink


@contextmanager
def open_log(path: Path, *, append: bool, create_folder: bool) -> Iterator[LogSink]:
    """A line that cannot be written does not cut the work short, but is an error at its end."""
    if create_folder:
        path.parent.mkdir(parents=True, exist_ok=True)
    failures: list[OSError] = []

    def write(record: LogRecord) -> None:
        rest = f"{record}\n".encode(errors="backslashreplace")
        try:
            while rest and not file.closed:
                rest = rest[file.write(rest) :]
        except OSError as error:
            failures[:] = [error]

    # Unbuffered, so that it can be followed, and whole lines come from parallel entries.
    with path.open("ab" if append else "wb", buffering=0) as file:
        yield write
    if failures:
        raise GooseneckError(f"the log in {path} is incomplete: {failures[0].strerror}")
