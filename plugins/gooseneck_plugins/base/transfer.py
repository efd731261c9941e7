"""Copying and moving a file, so that the target is never partial and the source never lost."""

import errno
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from gooseneck_plugins.base.output import OutputFile

Opener = Callable[[Path], OutputFile]


def copy_file(source: Path, target: Path, opener: Opener = OutputFile) -> None:
    with source.open("rb") as content, opener(target) as output:
        shutil.copyfileobj(content, output.stream)


def move_file(source: Path, target: Path, opener: Opener = OutputFile) -> None:
    """Replaces the target, unless it is the source under another name."""
    if is_same(source, target):
        return
    try:
        source.replace(target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        copy_file(source, target, opener)
        shutil.copystat(source, target)
        make_durable(target)
        source.unlink()


def is_same(source: Path, target: Path) -> bool:
    return target.exists() and target.samefile(source)


def make_durable(path: Path) -> None:
    """Have a file on the disk before the only other copy of its content is deleted."""
    with path.open("rb" if os.name == "posix" else "r+b") as file:
        os.fsync(file.fileno())
