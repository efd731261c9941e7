"""Writing a real run's reads and writes to a trace file."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from threading import Lock

from gooseneck import Engine, GooseneckError, Origin, Place, Read, Run, Space, Value
from gooseneck_plugins.base.output import OutputFile
from gooseneck_plugins.explain.trace.format import (
    Data,
    header,
    is_trace,
    read_event,
    sources_event,
    write_event,
)
from gooseneck_plugins.inspection.journal import label, reading_of
from gooseneck_plugins.inspection.showing import redacted
from gooseneck_plugins.loops.forwarding import in_worker, outbox, receivers
from gooseneck_plugins.sources.globals import places_searched

TOPIC = "trace"


def record(engine: Engine, file: str | Path) -> None:
    if in_worker(engine):
        engine.registry.add(Recorder(engine, lambda event: outbox(engine).append((TOPIC, event))))
        return
    trace = _TraceFile(engine, Path(os.path.abspath(file)))
    engine.resources.callback(trace.close)
    receivers(engine)[TOPIC] = trace.add
    engine.registry.add(Recorder(engine, trace.add))


class Recorder:
    def __init__(self, engine: Engine, add: Callable[[Data], None]) -> None:
        self._secrets, self._add = engine.secrets, add

    def gooseneck_run_started(self, run: Run) -> None:
        if run.parent is None:
            self._add(sources_event(places_searched(run.engine)))

    def gooseneck_variable_read(self, place: Place, read: Read) -> None:
        self._add(read_event(self._secrets, reading_of(place, read)))

    def gooseneck_variable_written(
        self, space: Space, name: str, value: Value | None, origin: Origin
    ) -> None:
        text = value.text if value else None
        self._add(write_event(self._secrets, name, text, origin, label(space)))


class _TraceFile:
    """Written as the run goes, so that one which is killed leaves what it did."""

    def __init__(self, engine: Engine, path: Path) -> None:
        self._secrets, self._path, self._lock = engine.secrets, path, Lock()
        try:
            if path.is_file() and path.stat().st_size and not is_trace(path):
                raise GooseneckError(f"{path} is not a trace, so it is not overwritten with one")
            self._stream = open(path, "wb", opener=_private)  # noqa: SIM115
        except OSError as error:
            raise GooseneckError(f"cannot write the trace {path}: {error.strerror}") from None
        self.add(header())

    def add(self, event: Data) -> None:
        with self._lock:
            if not self._stream.closed:
                self._stream.write(_line(event))
                self._stream.flush()

    def close(self) -> None:
        """A value may have turned out to be a secret only after it was recorded."""
        with self._lock:
            self._stream.close()
        if self._secrets.known and self._path.is_file():
            with OutputFile(self._path) as clean, self._path.open("rb") as lines:
                for line in lines:
                    clean.stream.write(_line(redacted(self._secrets, json.loads(line))))


def _line(event: Data) -> bytes:
    return json.dumps(event).encode() + b"\n"


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
