"""Workers of a Dask cluster."""

import logging
import time
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import ExitStack
from threading import Thread, current_thread
from typing import Any
from uuid import uuid4

from gooseneck import GooseneckError, Place
from gooseneck_plugins.executors.worker import STOP_SECONDS
from gooseneck_plugins.loops import worker_engine
from gooseneck_plugins.loops.choice import Workers
from gooseneck_plugins.sdk import declare, setting

CONNECT_SECONDS = 20

_running: dict[str, Thread] = {}
"""On a worker, the thread of each row by its permit."""


class Cluster(Workers):
    scheduler: str = setting(doc="Its address. With none, a local cluster is started.")


@declare("executor", "dask", needs={"distributed": "dask[distributed]"})
def dask(settings: Cluster, place: Place) -> Executor:
    """Runs rows on Dask. Its workers need Gooseneck, and the project's files at the same paths."""
    return _Pool(settings)


class _Pool(Executor):
    def __init__(self, settings: Cluster) -> None:
        import distributed

        dask: Any = distributed
        with ExitStack() as resources:
            address = settings.scheduler or resources.enter_context(
                dask.LocalCluster(
                    n_workers=settings.workers,
                    threads_per_worker=1,
                    memory_limit=0,
                    dashboard_address=None,
                    silence_logs=logging.CRITICAL,
                )
            )
            try:
                client = dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
            except OSError as error:
                raise GooseneckError(f"cannot reach the Dask scheduler: {error}") from None
            self._client = resources.enter_context(client)
            self._resources = resources.pop_all()
        self._event = dask.Event
        self._permits: set[str] = set()
        self._tasks = self._client.get_executor(pure=False, retries=0)

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **_: Any) -> Future[Any]:
        permit = f"gooseneck-{uuid4().hex}"
        self._permits.add(permit)
        self._event(permit, self._client).set()
        future: Future[Any] = self._tasks.submit(_use_permit, permit, function, _Opaque(arguments))
        future.add_done_callback(lambda _: self._permits.discard(permit))
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        with self._resources:
            if permits := list(self._permits):
                for permit in permits:
                    self._event(permit, self._client).clear()
                self._client.run(_stop_rows, permits, on_error="ignore")
            self._tasks.shutdown(wait=False)


class _Opaque:
    """Keeps Dask from searching the arguments for tasks and keys."""

    def __init__(self, arguments: tuple[Any, ...]) -> None:
        self.arguments = arguments


def _use_permit(name: str, function: Callable[..., Any], given: _Opaque) -> Any:
    """Call the function at most once, though Dask restarts the tasks of a worker that dies."""
    import distributed

    dask: Any = distributed
    permit = dask.Event(name, dask.get_client())
    if not permit.is_set():
        raise GooseneckError("the worker was lost; its row may be partly done")
    permit.clear()
    _running[name] = current_thread()
    try:
        return function(*given.arguments)
    finally:
        del _running[name]


async def _stop_rows(permits: list[str]) -> None:
    """On a worker, which may serve other runs too: stop these rows, and let them end."""
    import asyncio

    for thread in filter(None, map(_running.get, permits)):
        worker_engine.stop(thread)
    deadline = time.monotonic() + STOP_SECONDS
    while _running.keys() & permits and time.monotonic() < deadline:
        await asyncio.sleep(0.05)
