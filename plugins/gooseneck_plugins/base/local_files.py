"""The files of this machine, as a file system."""

import io
import os
import stat
from pathlib import Path
from typing import Any, BinaryIO, Literal

from gooseneck_plugins.base.filesystem import FileInfo, FileKind, FileSystem

_KINDS: dict[int, FileKind] = {stat.S_IFREG: "file", stat.S_IFDIR: "folder"}


class NamedFile(io.FileIO):
    """A raw file whose write errors name it, as those of opening it do."""

    def __init__(self, file: Path | str | int, mode: str, shown: object = None) -> None:
        super().__init__(file if isinstance(file, int) else os.fspath(file), mode)
        self._shown = str(shown or file)

    def write(self, content: Any, /) -> int:
        try:
            return super().write(content)
        except OSError as error:
            error.filename = self._shown
            raise


class LocalFiles(FileSystem):
    """Subclass this to change a part of how local files are used."""

    def open(self, address: str, mode: Literal["rb", "wb", "ab"]) -> BinaryIO:
        return open(address, "rb") if mode == "rb" else io.BufferedWriter(NamedFile(address, mode))

    def create(self, address: str) -> BinaryIO:
        return io.BufferedWriter(NamedFile(address, "xb"))

    def info(self, address: str) -> FileInfo:
        status = os.stat(address)
        kind = _KINDS.get(stat.S_IFMT(status.st_mode), "other")
        return FileInfo(kind, status.st_size, status.st_mtime_ns)

    def list_folder(self, address: str) -> dict[str, FileKind]:
        with os.scandir(address) as entries:
            return {
                one.name: "folder" if one.is_dir() else "file" if one.is_file() else "other"
                for one in entries
            }

    def make_folder(self, address: str) -> None:
        os.mkdir(address)

    def remove(self, address: str) -> None:
        (os.rmdir if stat.S_ISDIR(os.lstat(address).st_mode) else os.unlink)(address)

    def rename(self, source: str, target: str) -> None:
        os.replace(source, target)

    def set_modified(self, address: str, time_ns: int | None) -> None:
        if time_ns is None:
            os.utime(address)
        else:
            os.utime(address, ns=(time_ns, time_ns))

    def sync(self, address: str) -> None:
        with open(address, "rb" if os.name == "posix" else "r+b") as file:
            os.fsync(file.fileno())

    def is_link(self, address: str) -> bool:
        return os.path.islink(address)

    def resolve(self, address: str) -> str:
        return os.path.realpath(address)

    def local_path(self, address: str) -> Path:
        return Path(address)
