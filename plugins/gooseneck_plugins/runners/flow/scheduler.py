"""Giving steps their turns, on one thread and in an order that repeats exactly."""

from __future__ import annotations

import time
from collections.abc import Coroutine
from contextlib import ExitStack
from itertools import count
from typing import TYPE_CHECKING, Any

from gooseneck import GooseneckError, Level, Result, Run
from gooseneck.errors import StartError, as_error
from gooseneck_plugins.rows.loose_numbers import WAY_BACK
from gooseneck_plugins.runners.flow.waiting import TURN, Wait

if TYPE_CHECKING:
    from gooseneck_plugins.runners.flow.step import Step

_ENDED = object()
_NEVER = Wait(lambda: False)


class Task:
    __slots__ = ("coroutine", "last_turn", "step", "wait")

    def __init__(self, step: Step, coroutine: Coroutine[Any, None, None]) -> None:
        self.step = step
        self.coroutine = coroutine
        self.wait = TURN
        self.last_turn = 0

    @property
    def congested(self) -> bool:
        """Whether rows that it has sent are still unread."""
        return any(channel.pending for channel in self.step.outbound)


class _CutShortError(Exception):
    """Tells the shared resources that the run did not complete."""


class Scheduler:
    """Runs the step nearest the end that can go on, so few rows are ever under way.

    Sources take turns. A step whose rows are unread waits, unless nothing else can move: then its
    rows pile up.
    """

    def __init__(self, run: Run) -> None:
        self.resources = ExitStack()
        """Left after the last step, with an error unless all finished: for a joint commit."""
        self.shared: dict[object, Any] = {}
        """What steps share, across mappings too."""
        self.draining = False
        self._run = run
        self._tasks: list[Task] = []
        self._unopened: list[Task] = []
        self._current: Task | None = None
        self._turns = count(1)

    def add(self, tasks: list[Task]) -> None:
        """Take on steps, in flow order. Those that a step adds come just before it."""
        place = self._tasks.index(self._current) if self._current else 0
        self._tasks[place:place] = tasks
        self._unopened[:0] = tasks

    def downstream(self, step: Step) -> list[Step]:
        reached, channels = [], set(step.outbound)
        for task in self._tasks:
            if not channels.isdisjoint(task.step.inbound):
                reached.append(task.step)
                channels.update(task.step.outbound)
        return reached

    def drain(self, step: Step) -> None:
        """End the sources that feed a step. The rows under way, and other branches, finish."""
        self.draining = True
        for task in list(self._tasks):
            if not task.step.inbound and step in self.downstream(task.step):
                self._close(task, Result())

    def run(self) -> bool:
        """Whether every step finished. Raises StartError if one cannot open."""
        try:
            with self.resources:
                try:
                    self._open()
                    self._move_rows()
                finally:
                    for task in self._tasks[::-1]:
                        self._close(task, Result(success=False))
        except StartError:
            raise
        except _CutShortError:
            return False
        except Exception as error:
            self._run.log_error(error)
            return False
        return True

    def _open(self) -> None:
        while self._unopened:
            task = self._unopened.pop(0)
            self._run.engine.registry.notify("gooseneck_node_started", context=task.step)
            try:
                self._resume(task)
            except Exception as error:
                self._close(task, Result(success=False, errors=1))
                worded = as_error(error, task.step.location)
                raise StartError(worded.message, worded.location) from error

    def _move_rows(self) -> None:
        while self._tasks:
            if self._run.stopped:
                raise _CutShortError
            if task := self._next():
                try:
                    self._resume(task)
                    self._open()
                except Exception as error:
                    self._fail(task, error)
                    raise _CutShortError from None

    def _fail(self, failed: Task, error: Exception) -> None:
        """The rows that a step sent before it failed still travel, but its end never comes.

        So do the rows that any step has rejected, since their neighbours may have been stored.
        """
        failed.wait = _NEVER
        reached = self.downstream(failed.step)

        def goes_on(task: Task) -> bool:
            step = task.step
            has_rejects = step.gets_rejects and any(channel.pending for channel in step.inbound)
            return (has_rejects or step in reached) and task.wait.ready()

        while not self._run.stopped and (task := next(filter(goes_on, self._tasks[::-1]), None)):
            try:
                self._resume(task)
            except Exception as later:
                self._fail(task, later)
                break
        failed.step.log_error(error)
        self._close(failed, Result(success=False, errors=1))

    def _next(self) -> Task | None:
        """The task to resume; None after a short sleep, if some are only waiting for time."""
        held, sources = [], []
        for task in reversed(self._tasks):
            if task.wait.ready():
                if task.congested:
                    held.append(task)
                elif task.step.inbound:
                    return task
                else:
                    sources.append(task)
        if sources:
            return min(sources, key=lambda task: task.last_turn)

        starved = {channel for task in self._tasks for channel in task.wait.channels}
        for task in held:
            if not starved.isdisjoint(task.step.outbound):
                return task
        sleeping = (task.wait.deadline for task in self._tasks if task not in held)
        if deadlines := list(filter(None, sleeping)):
            time.sleep(max(0, min(min(deadlines) - time.monotonic(), 0.05)))
            return None
        if not held:
            names = ", ".join(repr(task.step.node.name) for task in self._tasks)
            raise GooseneckError(f"steps wait for each other: {names}")
        return held[0]

    def _resume(self, task: Task) -> None:
        self._current, task.last_turn = task, next(self._turns)
        rejects = task.step.rejects
        try:
            wait = task.coroutine.send(None)
        except StopIteration:
            wait = _ENDED
        finally:
            if rejects:
                rejects.flush()
        if wait is _ENDED:
            self._close(task, Result())
        elif isinstance(wait, Wait):
            task.wait = wait
        else:
            raise GooseneckError("a step may await only its input, its output and other steps")

    def _close(self, task: Task, result: Result) -> None:
        self._tasks.remove(task)
        step = task.step
        try:
            task.coroutine.close()
        except Exception as error:
            step.log_error(error)
        step.finished = True
        if step.rejects and step.input.known_layout:
            step.rejects.declare(step.input.known_layout)
        for channel in step.inbound:
            channel.close()
        for channel in step.outbound:
            channel.ended = True
        if task.last_turn:
            _report(step, result)


def _report(step: Step, result: Result) -> None:
    result.counts = counts = step.counts
    if count := step.loose_numbers:
        rows = "1 row" if count == 1 else f"{count:,} rows"
        step.warn(f"error handling took {rows} with a number that Kettle misreads{WAY_BACK}")
    step.log(
        f"Finished processing (I={counts['input']}, O={counts['output']}, R={counts['read']},"
        f" W={counts['written']}, U={counts['updated']}, E={result.errors + counts['rejected']})",
        Level.BASIC if result.errors or any(counts.values()) else Level.DETAILED,
    )
    step.engine.registry.notify("gooseneck_node_finished", context=step, result=result)
