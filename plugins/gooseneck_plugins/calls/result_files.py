"""The file names that a result carries from entry to entry."""

from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from gooseneck import Context
from gooseneck_plugins.base.file_path import FilePath
from gooseneck_plugins.base.resolving import resolve_path
from gooseneck_plugins.rows.instants import now


class ResultFile(NamedTuple):
    path: FilePath
    type: str
    """GENERAL, LOG, ERRORLINE, ERROR or WARNING."""
    run: str
    node: str
    comment: str
    time: datetime

    @classmethod
    def of(
        cls, context: Context, path: FilePath | Path, type_: str = "GENERAL", comment: str = ""
    ) -> "ResultFile":
        file = path if isinstance(path, FilePath) else resolve_path(context, path)
        return cls(file, type_, context.run.definition.name, context.node.name, comment, now())


def merge_files(old: Iterable[ResultFile], new: Iterable[ResultFile]) -> list[ResultFile]:
    """Each path once; the newer record wins."""
    return list({file.path: file for file in (*old, *new)}.values())
