"""A file system in memory, for addresses such as `mem:///in/a.csv`."""

import io
from typing import BinaryIO

from gooseneck_plugins.sdk import FileInfo, FileKind, FileSystem, Place, filesystem


class Saving(io.BytesIO):
    def __init__(self, files: dict[str, bytes | None], address: str) -> None:
        super().__init__()
        self.files, self.address = files, address

    def close(self) -> None:
        if not self.closed:
            self.files[self.address] = (self.files[self.address] or b"") + self.getvalue()
        super().close()


class Memory(FileSystem):
    def __init__(self) -> None:
        self.files: dict[str, bytes | None] = {"mem:///": None}  # None is a folder

    def open(self, address: str, mode: str) -> BinaryIO:
        if mode == "rb":
            self.info(address)
            return io.BytesIO(self.files[address] or b"")
        self.files[address] = self.files.get(address, b"") if mode == "ab" else b""
        return Saving(self.files, address)

    def info(self, address: str) -> FileInfo:
        if address not in self.files:
            raise FileNotFoundError(2, "No such file", address)
        content = self.files[address]
        return FileInfo("folder") if content is None else FileInfo("file", len(content))

    def list_folder(self, address: str) -> dict[str, FileKind]:
        names = {one.removeprefix(address.removesuffix("/") + "/"): one for one in self.files}
        return {name: self.info(names[name]).kind for name in names if name and "/" not in name}

    def make_folder(self, address: str) -> None:
        self.files[address] = None

    def remove(self, address: str) -> None:
        self.info(address)
        del self.files[address]


@filesystem("mem")
def memory(place: Place) -> FileSystem:
    """Files that last as long as the run."""
    return Memory()
