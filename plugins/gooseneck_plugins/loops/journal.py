"""The journal: which rows have been run, so that another run can take up the rest.

It is JSON Lines: a header, then an event for each row as it starts and ends. A row appears only
as a salted digest of its values.
"""

import hashlib
import json
import os
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from io import BufferedRandom
from operator import itemgetter
from pathlib import Path
from typing import Any, BinaryIO

from gooseneck import Engine, GooseneckError, Location, Place
from gooseneck.secrets import is_secret_name
from gooseneck_plugins.base.local_files import NamedFile
from gooseneck_plugins.rows import Record

FORMAT, VERSION = "gooseneck-journal", 1


class Journal:
    def __init__(self, file: BinaryIO, path: Path, job: Path) -> None:
        self._file = file
        self._location = Location(path)
        self._done: Counter[str] = Counter()
        self._under_way: Counter[str] = Counter()
        self._settings: dict[str, str] | None = None
        self._is_complete = False
        self._lock()
        job_name = _relative(job, path.parent)
        file.seek(0)
        if first_line := file.readline():
            self._salt = self._check_header(first_line, job_name)
            self._read_events()
        else:
            self._salt = os.urandom(16).hex()
            self._write({"format": FORMAT, "version": VERSION, "job": job_name, "salt": self._salt})

    def key(self, entries: Sequence[str], row: Record) -> str:
        """A digest of a row's values and of the entries that lead from the root to its loop."""
        pairs = zip(row.layout.names, row.values, strict=True)
        values = [(name, None if value is None else str(value)) for name, value in pairs]
        return self._digest(list(entries), sorted(values, key=itemgetter(0)))

    def begin(self, settings: Mapping[str, str], place: Place) -> None:
        """Record a run's parameters. A change warns, or is an error if the last run finished."""
        new = {name: self._digest(settings[name]) for name in settings if not is_secret_name(name)}
        old = new if self._settings is None else self._settings
        if changed := ", ".join(sorted({name for name, _ in new.items() ^ old.items()})):
            if self._is_complete:
                message = f"this journal is of a finished run with another {changed}"
                raise GooseneckError(f"{message}; delete it, or name another", self._location)
            place.warn(
                f"{changed} changed, but rows that are done are not run again", self._location
            )
        self._write({"run": new})

    def complete(self) -> None:
        self._write({"complete": True})

    def take_done(self, key: str) -> bool:
        """Whether an earlier run finished this row. Each of several equal rows counts once."""
        return _take(self._done, key)

    def take_interrupted(self, key: str) -> bool:
        """Whether an earlier run started this row and never learnt how it ended."""
        return _take(self._under_way, key)

    def started(self, key: str) -> None:
        self._write({"started": key})

    def ended(self, key: str, *, success: bool) -> None:
        self._write({"done" if success else "failed": key})
        os.fsync(self._file.fileno())

    def _digest(self, *parts: object) -> str:
        return hashlib.sha256(json.dumps([self._salt, *parts]).encode()).hexdigest()[:32]

    def _lock(self) -> None:
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise GooseneckError("another run is using this journal", self._location) from None

    def _check_header(self, line: bytes, job: str) -> str:
        header = _parse(line)
        if header.get("format") != FORMAT:
            problem = "this is not a journal"
        elif header.get("version") != VERSION:
            problem = f"this journal has version {header.get('version')}, of a newer Gooseneck"
        elif header.get("job") != job:
            problem = f"this journal belongs to another job: {header.get('job')}, not {job}"
        else:
            return str(header.get("salt"))
        raise GooseneckError(problem, self._location)

    def _read_events(self) -> None:
        line = b"\n"
        for line in self._file:
            for event, detail in _parse(line).items():
                self._is_complete = event == "complete"
                if event == "run" and isinstance(detail, dict):
                    self._settings = {name: str(digest) for name, digest in detail.items()}
                elif isinstance(detail, str):
                    self._under_way[detail] += 1 if event == "started" else -1
                    self._done[detail] += event == "done"
        self._under_way, self._done = +self._under_way, +self._done
        if not line.endswith(b"\n"):
            self._file.write(b"\n")

    def _write(self, record: dict[str, Any]) -> None:
        self._file.write(json.dumps(record).encode() + b"\n")
        self._file.flush()


def journal_of(engine: Engine) -> Journal | None:
    """The journal that was asked for, opened on first use."""
    path, job = engine.options.extra.get("journal"), engine.options.file
    if Journal not in engine.state and path and job:
        path = Path(os.path.abspath(path))
        file = engine.resources.enter_context(BufferedRandom(NamedFile(path, "a+")))
        engine.state[Journal] = Journal(file, path, job)
    journal: Journal | None = engine.state.get(Journal)
    return journal


def _take(counts: Counter[str], key: str) -> bool:
    if not counts[key]:
        return False
    counts[key] -= 1
    return True


def _parse(line: bytes) -> dict[str, Any]:
    """The record on a line; empty if a crash cut the line short."""
    with suppress(ValueError):
        if isinstance(record := json.loads(line), dict):
            return record
    return {}


def _relative(job: Path, folder: Path) -> str:
    """The job's path from the journal's folder, so that the two can move together."""
    with suppress(ValueError):
        return Path(os.path.relpath(job.resolve(), folder.resolve())).as_posix()
    return job.as_posix()
