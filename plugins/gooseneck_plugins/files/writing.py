"""What the steps share that write rows to a file."""

import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from gooseneck import GooseneckError
from gooseneck_plugins.base.output import OutputFile
from gooseneck_plugins.rows import Batch
from gooseneck_plugins.runners.flow.effects import is_only_effect
from gooseneck_plugins.runners.flow.step import Step

Write = Callable[[bytes], object]


async def emit_written(step: Step, batch: Batch, write: Callable[[Batch], object]) -> None:
    """Write rows, count them and send them on, up to the first that cannot be written.

    `write` must have written no row when it fails because of a value.
    """
    parts = [batch]
    while parts:
        part = parts.pop()
        try:
            write(part)
        except (GooseneckError, UnicodeEncodeError):
            if len(part) <= 1:
                raise
            half = len(part) // 2
            parts += part[half:], part[:half]
        else:
            step.counts["output"] += len(part)
            step.send(part)
    await step.start()


@contextmanager
def saving_on_failure(
    step: Step, save: Callable[[], object], *, several: bool = False
) -> Iterator[None]:
    """For a format that is written whole: if the run fails, the rows so far are still saved.

    Where a draft would be dropped, they are not, and the previous file stays.
    """
    try:
        yield
    except BaseException:
        if several or not is_only_effect(step):
            step.flow.scheduler.inputs.cut_short.add(step)
            try:
                save()
            except (GooseneckError, OSError) as error:
                step.log_error(error)
        raise


@contextmanager
def packing(
    step: Step, output: OutputFile, compression: str, member: str = "", level: int = 6
) -> Iterator[Write]:
    """How to add bytes to a file: as they are, or as "GZip" or "Zip".

    Where a step follows, the compressor holds nothing back. That makes the file a little larger.
    """
    if compression == "GZip":
        from gzip import GzipFile

        with GzipFile("", "wb", level, output.stream, mtime=0) as packed:
            yield _then(packed.write, packed.flush) if step.outbound else packed.write
    elif compression == "Zip":
        from zipfile import ZIP_DEFLATED, ZipFile

        with (
            ZipFile(output.stream, "w", ZIP_DEFLATED) as archive,
            archive.open(member, "w", force_zip64=True) as entry,
        ):
            yield _then(entry.write, lambda: _flush(entry)) if step.outbound else entry.write
    else:
        yield output.write


def _then(write: Write, flush: Callable[[], object]) -> Write:
    def write_through(content: bytes) -> None:
        write(content)
        flush()

    return write_through


def _flush(entry: Any) -> None:
    """Python offers no way to flush a zip file's member."""
    entry._compress_size += entry._fileobj.write(entry._compressor.flush(zlib.Z_SYNC_FLUSH))
    entry._fileobj.flush()
