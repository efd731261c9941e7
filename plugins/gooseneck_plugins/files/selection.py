"""Choosing the files that a job entry works on."""

import errno
import os
from collections.abc import Iterator
from pathlib import Path

from gooseneck import GooseneckError
from gooseneck_plugins.files.listing import Kind, find_files
from gooseneck_plugins.files.paths import to_path
from gooseneck_plugins.rows import Record


def existing(name: str) -> Path:
    path = to_path(name)
    if not path.exists():
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(path))
    return path


def name_matches(name: str, wildcard: str, exclude: str = "") -> bool:
    """No wildcard means every name."""
    from gooseneck_plugins.java_regex import compile_java

    if exclude and compile_java(exclude).fullmatch(name):
        return False
    return not wildcard or bool(compile_java(wildcard).fullmatch(name))


def files_inside(
    folder: Path, wildcard: str = "", *, subfolders: bool, kind: Kind = "files"
) -> Iterator[Path]:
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
