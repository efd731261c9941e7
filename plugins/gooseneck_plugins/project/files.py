"""Finding the jobs and transformations under some paths."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from gooseneck.registry import Registry


def project_files(registry: Registry, paths: Iterable[Path]) -> list[Path]:
    """The files named, and those in the folders named that a loader takes, but in hidden ones."""
    suffixes = suffixes_of(registry)
    return list(dict.fromkeys(file for path in paths for file in _under(path, suffixes)))


def suffixes_of(registry: Registry) -> tuple[str, ...]:
    """How the names of jobs and transformations end, the longest first."""
    loaders = registry.components("loader")
    suffixes = (one for loader in loaders for one in loader.trait("suffixes", [f".{loader.name}"]))
    return tuple(sorted(map(str.lower, suffixes), key=len, reverse=True))


def _under(path: Path, suffixes: tuple[str, ...]) -> Iterator[Path]:
    if not path.is_dir():
        yield path
    for folder, subfolders, names in os.walk(path):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        yield from (Path(folder, name) for name in sorted(names) if name.lower().endswith(suffixes))
