"""Writing a file so that the previous one stays whole until the new one is complete."""

import os
import stat
import weakref
from contextlib import suppress
from pathlib import Path
from types import TracebackType
from typing import BinaryIO, Literal, Self

from gooseneck_plugins.base.file_path import FilePath
from gooseneck_plugins.base.local_files import NamedFile

_OPEN_ALREADY = ("stdout",), ("stderr",), ("fd",)


def is_device(path: FilePath) -> bool:
    """Also `/dev/stdout` where it leads to a file, which others are writing to."""
    is_stream = not path.site and path.parts[1:2] == ("dev",) and path.parts[2:3] in _OPEN_ALREADY
    return is_stream or (path.exists() and not path.is_file())


class OutputFile:
    """A draft beside the target, which replaces it when the `with` block ends without an error.

    Appending, and writing to a device or a pipe, go straight to the target.
    """

    def __init__(
        self, path: FilePath | Path, *, append: bool = False, create_folder: bool = False
    ) -> None:
        self.path = path = FilePath.of(path)
        if create_folder:
            path.parent.mkdir(parents=True, exist_ok=True)
        self._target = self._draft = path
        self._stream: BinaryIO | None = None
        if append or is_device(path):
            self._stream = self._open("ab")
        else:
            self._start_draft()

    @property
    def stream(self) -> BinaryIO:
        if self._stream is None:
            self._stream = self._open("ab")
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
            self._remove_draft.detach()

    def discard(self) -> None:
        with suppress(OSError):
            self.rest()
        if self._draft != self._target:
            self._remove_draft()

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

    def _open(self, mode: Literal["ab", "xb"]) -> BinaryIO:
        stream = self._draft.open(mode)
        if isinstance(raw := getattr(stream, "raw", None), NamedFile):
            raw.shown = str(self.path)
        return stream

    def _start_draft(self) -> None:
        self._target = self.path.resolve()
        self._draft = self._target.with_name(f".{self._target.name[:50]}.{os.urandom(4).hex()}.tmp")
        try:
            mode = None
            if self._target.exists() and (local := self._target.local):
                # Renaming would otherwise replace a file that its owner made read-only.
                os.close(os.open(local, os.O_WRONLY))
                mode = stat.S_IMODE(local.stat().st_mode)
            self._stream = self._open("xb")
            if mode is not None:
                os.chmod(self._draft, mode)
        except OSError as error:
            error.filename = str(self.path)
            raise
        # Also covers a process that ends while a script is stuck.
        self._remove_draft = weakref.finalize(self, self._draft.unlink, missing_ok=True)


def write_atomically(path: FilePath | Path, content: bytes) -> None:
    with OutputFile(path) as output:
        output.stream.write(content)
