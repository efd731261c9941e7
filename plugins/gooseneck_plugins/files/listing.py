"""The list of files and wildcards that input steps share."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from gooseneck import GooseneckError
from gooseneck_plugins.files.paths import to_path
from gooseneck_plugins.settings.declaration import Settings, setting


class FileSpec(Settings):
    """A file, or a folder with a regular expression for the names in it."""

    name: str = setting(path="read")
    wildcard: str = setting("filemask")
    exclude: str = setting("exclude_filemask")
    required: bool = setting("file_required")
    subfolders: bool = setting("include_subfolders")


def list_files(specs: Iterable[FileSpec]) -> list[Path]:
    """The files that exist, each spec's in name order. A required spec with none is an error."""
    files = []
    for spec in specs:
        found = sorted(_matches(spec), key=str) if spec.name else []
        if spec.required and not found:
            wanted = f"matches {spec.wildcard!r} in" if spec.wildcard else "is at"
            raise GooseneckError(f"no file {wanted} {to_path(spec.name)}", spec.at("name"))
        files += found
    return files


def _matches(spec: FileSpec) -> Iterator[Path]:
    path = to_path(spec.name)
    if not (spec.wildcard or spec.exclude):
        if path.exists():
            yield path
        return
    for folder, subfolders, names in os.walk(path):
        if not spec.subfolders:
            subfolders.clear()
        for name in names:
            wanted = re.fullmatch(spec.wildcard or ".*", name)
            if wanted and not (spec.exclude and re.fullmatch(spec.exclude, name)):
                yield Path(folder, name)
