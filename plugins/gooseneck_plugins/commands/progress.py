"""Showing how long work is going: a bar on a terminal, and log lines elsewhere."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from gooseneck import Engine, Level
from gooseneck_plugins.base.activity import Activity, activities

QUIET_SECONDS = 1.0
"""Short runs show nothing, and do not pay for importing Rich."""
LINE_SECONDS = 30.0


@contextmanager
def showing_progress(engine: Engine) -> Iterator[None]:
    over = threading.Event()
    show = _draw if sys.stdout.isatty() and sys.stderr.isatty() else _log
    watcher = threading.Thread(target=show, args=(engine, over), daemon=True)
    if engine.options.level > Level.NOTHING:
        watcher.start()
    try:
        yield
    finally:
        over.set()
        if watcher.is_alive():
            watcher.join()


def _log(engine: Engine, over: threading.Event) -> None:
    while not over.wait(LINE_SECONDS):
        for activity in activities(engine)[:1]:
            of_total = f" of {activity.total:,}" if activity.total else ""
            engine.place().log(f"{activity.title}: {activity.done():,}{of_total} rows so far")


def _draw(engine: Engine, over: threading.Event) -> None:
    if over.wait(QUIET_SECONDS):
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskID, TextColumn, TimeRemainingColumn

    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TextColumn("{task.fields[count]}"),
        TimeRemainingColumn(),
    )
    shown: dict[Activity, tuple[TaskID, float, int]] = {}
    console = Console(soft_wrap=True, highlight=False, markup=False)
    with Progress(*columns, console=console, transient=True, auto_refresh=False) as bars:
        while not over.wait(0.2):
            current = activities(engine)[:2]
            for ended in shown.keys() - current:
                bars.remove_task(shown.pop(ended)[0])
            for activity in current:
                done, now = activity.done(), time.monotonic()
                if activity not in shown:
                    task = bars.add_task(
                        activity.title, total=activity.total, completed=done, count=""
                    )
                    shown[activity] = task, now, done
                task, since, first = shown[activity]
                rate = (done - first) / max(now - since, 0.2)
                of_total = f"/{activity.total:,}" if activity.total else ""
                bars.update(task, completed=done, count=f"{done:,}{of_total} rows, {rate:,.1f}/s")
            bars.refresh()
