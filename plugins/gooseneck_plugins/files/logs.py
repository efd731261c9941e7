"""Copying the log to a file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gooseneck.log import LogSink


@contextmanager
def open_log(path: Path, *, append: bool, create_folder: bool) -> Iterator[LogSink]:
    if create_folder:
        path.parent.mkdir(parents=True, exist_ok=True)
    # Unbuffered, so that it can be followed, and whole lines come from parallel entries.
    with path.open("ab" if append else "wb", buffering=0) as file:
        yield lambda record: file.write(f"{record}\n".encode(errors="backslashreplace"))
