"""The list of files and wildcards that input steps share."""

import os
from collections.abc import AsyncIterator, Iterable, Iterator
from pathlib import Path
from typing import Literal

from gooseneck import GooseneckError, Location
from gooseneck.errors import NOWHERE
from gooseneck_plugins.base.paths import to_path
from gooseneck_plugins.base.wildcards import name_filter
from gooseneck_plugins.rows import Row, formatter
from gooseneck_plugins.runners.flow.ports import Input
from gooseneck_plugins.settings.declaration import Settings, setting

Kind = Literal["files", "folders", "all"]


class FileSpec(Settings):
    """A file, or a folder with a regular expression for the names in it."""

    name: str = setting(path="read", inject="FILENAME")
    wildcard: str = setting("filemask", inject="FILEMASK")
    exclude: str = setting("exclude_filemask", inject="EXCLUDE_FILEMASK")
    required: bool = setting("file_required", inject="FILE_REQUIRED")
    subfolders: bool = setting("include_subfolders", inject="INCLUDE_SUBFOLDERS")


def list_files(
    specs: Iterable[FileSpec], kind: Kind = "files", missing: list[Path] | None = None
) -> list[Path]:
    """The files that exist, in Kettle's order: as listed, but a folder sorts all found so far.

    A required spec that finds nothing is an error, unless there is a `missing` list to add it to.
    """
    files: list[Path] = []
    for spec in specs:
        if not spec.name.strip():
            continue
        path = to_path(spec.name)
        found = find_files(
            path, spec.wildcard, spec.exclude, subfolders=spec.subfolders, kind=kind, at=spec.at()
        )
        if spec.required and not found:
            if missing is None:
                raise GooseneckError(_nothing_at(path, spec.wildcard), spec.at("name"))
            missing.append(path)
        files += found
        if path.is_dir():
            files.sort(key=str)
    return files


def find_files(
    path: Path,
    wildcard: str = "",
    exclude: str = "",
    *,
    subfolders: bool = False,
    kind: Kind = "files",
    at: Location = NOWHERE,
) -> list[Path]:
    """What matches in a folder, by name. A path that is a file is found whatever the wildcard."""
    if not path.is_dir():
        return [path] if path.exists() else []
    is_wanted = name_filter(wildcard, exclude, at)
    return sorted((one for one in _within(path, subfolders, kind) if is_wanted(one.name)), key=str)


async def names_in_field(source: Input, field: str) -> AsyncIterator[tuple[str, Row]]:
    """The file name that each incoming row holds, with that row."""
    layout = await source.layout()
    async for batch in source:
        position = layout.position(field)
        write = formatter(layout[position])
        for row in batch.rows:
            if not (name := write(row[position])):
                raise GooseneckError(f"field {field!r} should name a file, but it is empty")
            yield name, row


async def files_in_field(source: Input, field: str) -> AsyncIterator[tuple[Path, Row]]:
    """The path that each incoming row names, with that row. It may not exist."""
    async for name, row in names_in_field(source, field):
        yield to_path(name), row


def _within(folder: Path, subfolders: bool, kind: Kind) -> Iterator[Path]:
    with os.scandir(folder) as scan:
        entries = list(scan)
    for entry in entries:
        path = Path(entry.path)
        if entry.is_dir():
            if kind != "files":
                yield path
            if subfolders and not _leads_back(path):
                yield from _within(path, subfolders, kind)
        elif kind != "folders" and (entry.is_file() or path.exists()):
            yield path


def _leads_back(folder: Path) -> bool:
    return folder.is_symlink() and any(folder.samefile(parent) for parent in folder.parents)


def _nothing_at(path: Path, wildcard: str) -> str:
    if not path.is_dir():
        return f"the required file {path} does not exist"
    return f"no file matches {wildcard!r} in {path}" if wildcard else f"no file is in {path}"
