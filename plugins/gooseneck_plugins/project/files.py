"""Finding the jobs and transformations under some paths."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

SUFFIXES = (".kjb", ".ktr", ".kjb.toml", ".ktr.toml")


def project_files(paths: Iterable[Path]) -> list[Path]:
    """The files named, and those in the folders named, leaving out hidden folders."""
    return list(dict.fromkeys(file for path in paths for file in _under(path)))


def _under(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
    for folder, subfolders, names in os.walk(path):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        yield from (Path(folder, name) for name in sorted(names) if name.lower().endswith(SUFFIXES))
