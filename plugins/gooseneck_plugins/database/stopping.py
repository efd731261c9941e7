"""Cancelling SQL on the server when its run is stopped."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Lock, Thread

from gooseneck import Engine, Run

_SECONDS_BETWEEN_LOOKS = 0.1


def is_stopped(run: Run) -> bool:
    """From outside, or with its job. A transformation that stops itself commits, as in Kettle."""
    around: Run | None = run
    while around and around.definition.kind != "job":
        around = around.parent
    return around.stopped if around else run.engine.stopped


class Watch:
    """One thread for an engine's open sessions, since their own threads wait for the server."""

    def __init__(self) -> None:
        self._watched: dict[Callable[[], None], Callable[[], bool]] = {}
        self._lock = Lock()
        self._is_running = False

    @classmethod
    def of(cls, engine: Engine) -> "Watch":
        watch: Watch = engine.state.setdefault(cls, new := cls())
        if watch is new:
            # A second signal ends the wait for the run at once, before the thread's next look.
            engine.resources.callback(watch._cancel, everything=True)
        return watch

    @contextmanager
    def cancelling(self, cancel: Callable[[], None], stopped: Callable[[], bool]) -> Iterator[None]:
        """`cancel` is called again and again, as a statement may be on its way to the server."""
        with self._lock:
            self._watched[cancel] = stopped
            if not self._is_running:
                self._is_running = True
                Thread(target=self._look, daemon=True).start()
        try:
            yield
        finally:
            with self._lock:
                del self._watched[cancel]

    def _look(self) -> None:
        while True:
            time.sleep(_SECONDS_BETWEEN_LOOKS)
            with self._lock:
                self._is_running = bool(self._watched)
                if not self._is_running:
                    return
            self._cancel(everything=False)

    def _cancel(self, *, everything: bool) -> None:
        with self._lock:
            for cancel, stopped in self._watched.items():
                if everything or stopped():
                    # One server that is out of reach must not spare the others.
                    with suppress(Exception):
                        cancel()
