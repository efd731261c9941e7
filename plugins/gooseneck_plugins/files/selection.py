"""The files that a job entry works on: choosing them, and adding them to its result."""

import errno
from collections.abc import Iterable, Iterator
from typing import Any

from gooseneck import Context, GooseneckError, Place
from gooseneck_plugins.base.file_path import FilePath
from gooseneck_plugins.base.filesystem import os_error
from gooseneck_plugins.base.paths import expand_path
from gooseneck_plugins.base.resolving import resolve_path
from gooseneck_plugins.calls.result_files import ResultFile, merge_files
from gooseneck_plugins.files.listing import Kind, find_files
from gooseneck_plugins.rows import Record
from gooseneck_plugins.runners.job.entry import Entry


def existing(place: Place, name: str) -> FilePath:
    path = resolve_path(place, name)
    if not path.exists():
        raise os_error(errno.ENOENT, path)
    return path


def files_inside(
    folder: FilePath, wildcard: str = "", *, subfolders: bool, kind: Kind = "files"
) -> Iterator[FilePath]:
    """What `find_files` finds, less all behind links to folders: for deleting and moving."""
    root = folder.resolve()
    for path in find_files(folder, wildcard, subfolders=subfolders, kind=kind):
        if path == folder or path.parent.resolve() == root / path.parent.relative_to(folder):
            yield path


def leading_texts(record: Record, *meanings: str) -> list[str]:
    """The first fields of a result row, for the entries that take them by position."""
    if len(record.values) < len(meanings):
        raise GooseneckError(f"each result row must start with the fields: {', '.join(meanings)}")
    return [text or "" for text in record.texts()[: len(meanings)]]


def target_folder(path: FilePath, *, create: bool) -> FilePath:
    if create and not path.exists():
        path.mkdir(parents=True, exist_ok=True)
    if not path.is_dir():
        fault = "is not a folder" if path.exists() else "does not exist, and is not to be created"
        raise GooseneckError(f"the target folder {path} {fault}")
    return path


def as_written(context: Context, *setting: str | int) -> str:
    """A setting's text before its variables were substituted."""
    value: Any = context.node.settings
    for key in setting:
        value = value[key] if isinstance(key, int) else value.get(key, "")
    return str(value)


def guard_deletion(context: Context, *setting: str | int) -> None:
    """Check a setting as a path to delete: for a source that an option has removed afterwards."""
    expand_path(context, as_written(context, *setting), "delete", context.node.locate(setting))


def result_paths(entry: Entry) -> list[FilePath]:
    """The files that the result names, of which some may have come from a loop's workers."""
    return [entry.path(file.path) for file in entry.result.files]


def add_to_result(entry: Entry, paths: Iterable[FilePath], type_: str = "GENERAL") -> None:
    added = (ResultFile.of(entry, path, type_) for path in paths)
    entry.result.files = merge_files(entry.result.files, added)
