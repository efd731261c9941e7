"""Workers that are processes on this machine."""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from gooseneck import GooseneckError, Place
from gooseneck_plugins.loops.choice import Workers
from gooseneck_plugins.sdk import declare

STOP_SECONDS = 3
"""Longer than a worker waits for its row, so that it gets to end the row's programs."""
WORKERS_LIMIT = 1_000


@declare("executor", "processes")
def processes(settings: Workers, place: Place) -> Executor:
    """Runs rows in worker processes. One that dies fails its own row, and is replaced."""
    if settings.workers > WORKERS_LIMIT:
        raise GooseneckError(f"a loop cannot run on more than {WORKERS_LIMIT:,} processes")
    return _Pool(settings.workers)


class _Pool(Executor):
    """A thread for each process. The standard process pool fails every row when one worker dies."""

    def __init__(self, workers: int) -> None:
        self._threads = ThreadPoolExecutor(workers)
        self._workers: dict[threading.Thread, subprocess.Popen[bytes]] = {}

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **_: Any) -> Future[Any]:
        return self._threads.submit(self._call, function, arguments)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        workers = list(self._workers.values())
        for worker in workers:
            _close_input(worker)
        deadline = time.monotonic() + STOP_SECONDS
        for worker in workers:
            with suppress(subprocess.TimeoutExpired):
                worker.wait(max(deadline - time.monotonic(), 0))
            worker.kill()
        self._threads.shutdown()
        for worker in self._workers.values():
            _kill(worker)

    def _call(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        worker = self._worker_of_thread()
        assert worker.stdin
        assert worker.stdout
        try:
            pickle.dump((function, arguments), worker.stdin)
            worker.stdin.flush()
            value, error = pickle.load(worker.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            _close_input(worker)
            code = worker.wait()
            how = f"was killed by signal {-code}" if code < 0 else f"ended with code {code}"
            raise GooseneckError(f"the worker {how}; its row may be partly done") from None
        if error:
            raise error
        return value

    def _worker_of_thread(self) -> subprocess.Popen[bytes]:
        thread = threading.current_thread()
        if thread in self._workers and self._workers[thread].poll() is not None:
            _kill(self._workers.pop(thread))
        if thread not in self._workers:
            # Started afresh, since Polars hangs after a fork.
            self._workers[thread] = subprocess.Popen(
                [sys.executable, "-P", "-m", "gooseneck_plugins.executors.worker"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            )
        return self._workers[thread]


def _close_input(worker: subprocess.Popen[bytes]) -> None:
    assert worker.stdin
    with suppress(OSError):
        worker.stdin.close()


def _kill(worker: subprocess.Popen[bytes]) -> None:
    _close_input(worker)
    with worker:
        worker.kill()
