"""A job's result, as the script of an entry sees it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from datetime import datetime
from functools import cached_property
from typing import Any

import gooseneck
from gooseneck import Context
from gooseneck_plugins.base.resolving import resolve_path
from gooseneck_plugins.calls import result_files
from gooseneck_plugins.expressions.classes import Int, java_class
from gooseneck_plugins.expressions.jdk.containers import ArrayList
from gooseneck_plugins.expressions.jdk.maps import HashMap, LinkedHashMap
from gooseneck_plugins.expressions.values import text_of
from gooseneck_plugins.javascript.files import FileObject
from gooseneck_plugins.javascript.metadata import RowMetaAndData, row_of

_FILE_TYPES = "GENERAL", "LOG", "ERRORLINE", "ERROR", "WARNING"


class ResultFile:
    """A file that a result names."""

    FILE_TYPE_GENERAL, FILE_TYPE_LOG, FILE_TYPE_ERRORLINE = range(3)
    FILE_TYPE_ERROR, FILE_TYPE_WARNING = range(3, 5)

    def __init__(self, context: Context, type_: Int, file: object, run: str, node: str) -> None:
        own = result_files.ResultFile.of(
            context, resolve_path(context, text_of(file)), _FILE_TYPES[type_]
        )
        self.file = own._replace(run=run, node=node)

    def get_file(self) -> FileObject:
        return FileObject(self.file.path)

    def get_type(self) -> Int:
        return _FILE_TYPES.index(self.file.type)

    def get_type_code(self) -> str:
        return self.file.type

    def get_origin(self) -> str:
        return self.file.node

    def get_origin_parent(self) -> str:
        return self.file.run

    def get_comment(self) -> str:
        return self.file.comment

    def set_comment(self, comment: str) -> None:
        self.file = self.file._replace(comment=comment)

    def get_timestamp(self) -> datetime:
        return self.file.time

    def to_string(self) -> str:
        return self.file.path.url


def _count(name: str) -> tuple[Callable[..., int], Callable[..., None]]:
    def get(result: Result) -> int:
        return result._result.counts.get(name, 0)

    def set_(result: Result, count: int) -> None:
        result._result.counts = {**result._result.counts, name: count}

    return get, set_


class Result:
    """Its rows and files are copied when first asked for, and `keep` puts them back."""

    def __init__(self, result: gooseneck.Result) -> None:
        self._result = result

    get_nr_lines_input, set_nr_lines_input = _count("input")
    get_nr_lines_output, set_nr_lines_output = _count("output")
    get_nr_lines_read, set_nr_lines_read = _count("read")
    get_nr_lines_written, set_nr_lines_written = _count("written")
    get_nr_lines_updated, set_nr_lines_updated = _count("updated")
    get_nr_lines_deleted, set_nr_lines_deleted = _count("deleted")
    get_nr_lines_rejected, set_nr_lines_rejected = _count("rejected")
    get_nr_files_retrieved, set_nr_files_retrieved = _count("retrieved")

    def get_result(self) -> bool:
        return self._result.success

    def set_result(self, success: bool) -> None:
        self._result.success = bool(success)

    def get_nr_errors(self) -> int:
        return self._result.errors

    def set_nr_errors(self, count: int) -> None:
        self._result.errors = count

    def get_exit_status(self) -> Int:
        return self._result.exit_status

    def set_exit_status(self, status: Int) -> None:
        self._result.exit_status = status

    def get_rows(self) -> ArrayList:
        return self._rows

    def set_rows(self, rows: Iterable[Any] | None) -> None:
        self._rows = rows if isinstance(rows, ArrayList) else ArrayList(rows or ())

    def get_result_files(self) -> HashMap:
        return self._files

    def get_result_files_list(self) -> ArrayList:
        return self._files.values()

    def is_stopped(self) -> bool:
        return False

    @cached_property
    def _rows(self) -> ArrayList:
        return ArrayList(map(row_of, self._result.rows))

    @cached_property
    def _files(self) -> HashMap:
        files = LinkedHashMap()
        for file in self._result.files:
            seen = object.__new__(ResultFile)
            seen.file = file
            files.put(seen.to_string(), seen)
        return files


def keep(seen: Result) -> None:
    """Put the rows and files that a script has changed into the real result."""
    if "_rows" in vars(seen):
        if not all(isinstance(row, RowMetaAndData) for row in seen._rows):
            raise gooseneck.GooseneckError("the rows of a result must be RowMetaAndData objects")
        seen._result.rows = [row.record for row in seen._rows]
    if "_files" in vars(seen):
        seen._result.files = [one.file for one in seen._files.values()]


RESULT_FILE = java_class("org.pentaho.di.core.ResultFile", ResultFile)
