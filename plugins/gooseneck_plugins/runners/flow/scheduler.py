"""Giving steps their turns, on one thread and in an order that repeats exactly."""

from __future__ import annotations

from collections.abc import Coroutine
from typing import TYPE_CHECKING, Any

from gooseneck import GooseneckError, Run
from gooseneck.errors import StartError, as_error
from gooseneck_plugins.runners.flow.waiting import TURN, Wait

if TYPE_CHECKING:
    from gooseneck_plugins.runners.flow.step import Step


class Task:
    __slots__ = ("coroutine", "step", "wait")

    def __init__(self, step: Step, coroutine: Coroutine[Any, None, None]) -> None:
        self.step = step
        self.coroutine = coroutine
        self.wait = TURN

    @property
    def congested(self) -> bool:
        """Whether rows that it has sent are still unread."""
        return any(channel.pending for channel in self.step.outbound)


class Scheduler:
    """Runs the step nearest the end that can go on, so few rows are ever under way.

    A step whose rows are unread waits, unless nothing else can move: then its rows pile up.
    """

    def __init__(self, run: Run) -> None:
        self._run = run
        self._tasks: list[Task] = []
        self._unopened: list[Task] = []
        self._opening = 0
        self._draining = False

    def add(self, tasks: list[Task]) -> None:
        """Take on steps, in flow order. Those added by an opening step take its place in it."""
        self._tasks[self._opening : self._opening] = tasks
        self._unopened[:0] = tasks

    def drain(self) -> None:
        """End the steps that make rows, and let the others finish with what is under way."""
        self._draining = True

    def run(self) -> bool:
        """Whether every step finished. Raises StartError if one cannot open."""
        try:
            self._open()
            while self._tasks and not self._run.stopped:
                task = self._next()
                try:
                    self._resume(task)
                except Exception as error:
                    task.step.log_error(error)
                    task.step.flow.report(task.step, errors=1)
                    return False
            return not self._tasks
        finally:
            for task in self._tasks[::-1]:
                self._close(task)

    def _open(self) -> None:
        while self._unopened:
            task = self._unopened.pop(0)
            self._opening = self._tasks.index(task)
            try:
                self._resume(task)
            except Exception as error:
                worded = as_error(error, task.step.location)
                raise StartError(worded.message, worded.location) from error

    def _next(self) -> Task:
        held = []
        for task in reversed(self._tasks):
            if task.wait.ready():
                if not task.congested:
                    return task
                held.append(task)
        if not held:
            names = ", ".join(repr(task.step.node.name) for task in self._tasks)
            raise GooseneckError(f"steps wait for each other: {names}", self._run.location)
        starved = {channel for task in self._tasks for channel in task.wait.channels}
        wanted = (task for task in held if not starved.isdisjoint(task.step.outbound))
        return next(wanted, held[0])

    def _resume(self, task: Task) -> None:
        step = task.step
        try:
            if self._draining and step.flow.run is self._run and not step.inbound:
                raise StopIteration
            wait = task.coroutine.send(None)
            if not isinstance(wait, Wait):
                raise GooseneckError("a step may await only its input, its output and other steps")
            task.wait = wait
        except StopIteration:
            self._close(task)
            step.flow.report(step, errors=0)
        finally:
            if step.rejects:
                step.rejects.flush()

    def _close(self, task: Task) -> None:
        self._tasks.remove(task)
        step = task.step
        try:
            task.coroutine.close()
        except Exception as error:
            step.log_error(error)
        step.finished = True
        for channel in step.inbound:
            channel.close()
        for channel in step.outbound:
            channel.ended = True
