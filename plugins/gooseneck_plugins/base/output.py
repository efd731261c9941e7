"""Writing a file so that the previous one stays whole until the new one is complete."""

import io
import os
import stat
import weakref
from contextlib import suppress
from pathlib import Path
from types import TracebackType
from typing import Any, BinaryIO, Self

_OPEN_ALREADY = ("stdout",), ("stderr",), ("fd",)


class NamedFile(io.FileIO):
    """A raw file whose write errors name it, as those of opening it do."""

    def __init__(self, path: Path, mode: str, shown: Path | None = None) -> None:
        super().__init__(os.fspath(path), mode)
        self._shown = str(shown or path)

    def write(self, content: Any, /) -> int:
        try:
            return super().write(content)
        except OSError as error:
            error.filename = self._shown
            raise


def is_device(path: Path) -> bool:
    """Also `/dev/stdout` where it leads to a file, which others are writing to."""
    is_stream = path.parts[1:2] == ("dev",) and path.parts[2:3] in _OPEN_ALREADY
    return is_stream or (path.exists() and not path.is_file())


class OutputFile:
    """A draft beside the target, which replaces it when the `with` block ends without an error.

    Appending, and writing to a device or a pipe, go straight to the target.
    """

    def __init__(self, path: Path, *, append: bool = False, create_folder: bool = False) -> None:
        self.path = path
        if create_folder:
            path.parent.mkdir(parents=True, exist_ok=True)
        self._target = self._draft = path
        self._stream: BinaryIO | None = None
        if append or is_device(path):
            self._stream = self._open("a")
        else:
            self._start_draft()

    @property
    def stream(self) -> BinaryIO:
        if self._stream is None:
            self._stream = self._open("a")
        return self._stream

    def rest(self) -> None:
        """Give back the file handle until `stream` is used again: for writers of many files."""
        stream, self._stream = self._stream, None
        if stream is not None:
            stream.close()

    def commit(self) -> None:
        self.rest()
        if self._draft != self._target:
            self._draft.replace(self._target)
            self._draft = self._target

    def discard(self) -> None:
        with suppress(OSError):
            self.rest()
        if self._draft != self._target:
            self._draft.unlink(missing_ok=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, _: object, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        try:
            if error is None:
                self.commit()
        finally:
            self.discard()

    def _open(self, mode: str) -> BinaryIO:
        return io.BufferedWriter(NamedFile(self._draft, mode, self.path))

    def _start_draft(self) -> None:
        self._target = Path(os.path.realpath(self.path))
        self._draft = self._target.with_name(f".{self._target.name[:50]}.{os.urandom(4).hex()}.tmp")
        try:
            mode = None
            if self._target.exists():
                # Renaming would otherwise replace a file that its owner made read-only.
                os.close(os.open(self._target, os.O_WRONLY))
                mode = stat.S_IMODE(self._target.stat().st_mode)
            self._stream = self._open("x")
            if mode is not None:
                self._draft.chmod(mode)
        except OSError as error:
            error.filename = str(self.path)
            raise
        # Also covers a process that ends while a script is stuck.
        weakref.finalize(self, self._draft.unlink, missing_ok=True)


def write_atomically(path: Path, content: bytes) -> None:
    with OutputFile(path) as output:
        output.stream.write(content)
