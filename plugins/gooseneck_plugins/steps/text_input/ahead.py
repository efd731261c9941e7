"""Working on the next block of a file while the other steps have the last one."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def map_ahead(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """`map`, with the same order of results and errors. `work` must touch nothing shared.

    It runs on a second thread, which pays because Polars releases the GIL.
    """
    remaining = iter(items)
    for first in remaining:
        yield work(first)  # Most files end here, and need no thread.
        break
    with ThreadPoolExecutor(1) as helper:
        pending: list[Future[Result]] = []
        while True:
            try:
                pending.append(helper.submit(copy_context().run, work, next(remaining)))
            except Exception as stop:
                yield from (future.result() for future in pending)
                if isinstance(stop, StopIteration):
                    return
                raise
            if len(pending) > 1:
                yield pending.pop(0).result()
