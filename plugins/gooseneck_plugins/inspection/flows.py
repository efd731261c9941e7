"""Following a transformation: steps with known rows are run, and the rest are looked at."""

from collections.abc import Coroutine, Generator
from copy import copy
from types import coroutine
from typing import Any, NamedTuple

from gooseneck import Context, Definition, GooseneckError, Location, Node, Result, Run, Space
from gooseneck.errors import LoadError, UnsupportedError, as_error
from gooseneck.substitution import has_markers
from gooseneck_plugins.calls.internal import step_variables
from gooseneck_plugins.inspection.children import barrier
from gooseneck_plugins.inspection.inspector import Inspector
from gooseneck_plugins.inspection.journal import Reading
from gooseneck_plugins.inspection.looking import (
    NamedFile,
    excuse,
    is_foreseen,
    look,
    obstacle,
    outsider,
    pass_over,
    report_missing,
)
from gooseneck_plugins.inspection.plans import plan_of
from gooseneck_plugins.inspection.roles import Role, role_of, waive_checks
from gooseneck_plugins.inspection.scan import scan_of
from gooseneck_plugins.inspection.unknown import are_unknown, marker_in_rows, unknown_rows
from gooseneck_plugins.inspection.worlds import Way, capture, restore
from gooseneck_plugins.project.graph import graph_of
from gooseneck_plugins.rows.batch import batches_of
from gooseneck_plugins.runners.flow.channel import Channel
from gooseneck_plugins.runners.flow.flow import Flow, StepCode
from gooseneck_plugins.runners.flow.ports import Input
from gooseneck_plugins.runners.flow.step import Step
from gooseneck_plugins.runners.nodes import call_node
from gooseneck_plugins.settings.problems import options_of

ROWS_LIMIT = 10_000
_BARRED = "barred"
"""In place of a marker, for a calling step that cannot do with unknown rows."""


class _Doubt(NamedTuple):
    """What is unknown about the rows that a step sends. The default is nothing."""

    whole: bool = False
    """Whether not even their number is known. Otherwise some of their texts are unknown."""
    marker: str = ""


def explore_transformation(inspector: Inspector, run: Run) -> list[Way]:
    before, mark = capture(run), inspector.journal.mark()
    unforeseeable: dict[Location, str] = {}
    while True:
        attempt = _Attempt(inspector, unforeseeable)
        result = attempt.follow(run)
        if not attempt.spoiled:
            break
        inspector.journal.rewind(mark)
        inspector.followed.clear()
        restore(before)
    ways = [Way(result, capture(run))]
    if attempt.may_fail and result.success:
        at = run.calls[-1] if run.calls else run.location
        cut_short = inspector.merge.worlds(ways[0].world, before, at)
        ways.append(Way(Result(False, 1, rows=result.rows), cut_short))
    return ways


class _Attempt:
    """Spoiled if a step that was run turns out to be unforeseeable. The next one passes over it."""

    def __init__(self, inspector: Inspector, unforeseeable: dict[Location, str]) -> None:
        self.inspector = inspector
        self.unforeseeable = unforeseeable
        self.spoiled = self.may_fail = False
        self._doubts: dict[tuple[Run, str], _Doubt] = {}

    def follow(self, run: Run) -> Result:
        inspector, rows = self.inspector, run.call.previous.rows
        plan = plan_of(inspector.registry, run.definition, auditing=inspector.auditing)
        self.may_fail = plan.may_fail
        self._look_at(run, plan.rest)
        for problem in graph_of(run.definition).problems[:1]:
            inspector.report("error", problem, run.calls)
            self._look_at(run, plan.part.nodes)
            return Result(False, 1, rows=rows)
        if not plan.wanted:
            return Result(rows=rows)
        try:
            return _flow(inspector, run, plan.part, self._run_step).execute()
        except GooseneckError:
            return Result(False, 1, rows=rows)

    def _look_at(self, run: Run, nodes: list[Node]) -> None:
        inspector, connections = self.inspector, {""}
        space = Space("step", "", run.engine, run.space)
        space.inherit(run.space.values)
        for node in nodes:
            scan = scan_of(inspector.registry, node)
            if scan.expanded or scan.scripts or scan.connection not in connections:
                connections.add(scan.connection)
                space.inherit(step_variables(node, 0, 1))
                context = Context(run, node, space, node.name)
                files = look(inspector, context)
                inspector.take_doubt(context)
                if files:
                    pass_over(inspector, context, files, outsider(inspector, context))

    async def _run_step(self, step: Step) -> None:
        """Steps open in the order of the flow, so all that feed this one are judged already."""
        inspector, node = self.inspector, step.node
        plan = plan_of(inspector.registry, step.run.definition, auditing=inspector.auditing)
        readings, first = inspector.journal.readings, len(inspector.journal.readings)
        files = look(inspector, step)
        role = role_of(inspector.registry, node)
        feeding = (self._doubts.get((step.run, name), _Doubt()) for name in plan.sources[node.id])
        fed = max(feeding, default=_Doubt())
        if node.id not in plan.wanted:
            inspector.take_doubt(step)
            self.may_fail |= plan.may_fail
            pass_over(inspector, step, files, outsider(inspector, step))
            return
        doubt = self._judge(step, role, fed, files)
        self._doubts[step.run, node.id] = doubt
        self.may_fail |= doubt.whole and role != "copies"

        is_run = not doubt.whole
        if role == "calls":
            is_run = not self._is_barred(step)
        elif role == "keeps":
            is_run = True
        if not is_run:
            self._pass_over(step, files, doubt.marker)
            return
        if doubt.whole and (role == "keeps" or fed.whole):
            _feed(step, doubt.marker)
        looked = readings[first:]
        del readings[first:]
        await self._run(step, role, looked)

    def _judge(self, step: Step, role: Role, fed: _Doubt, files: list[NamedFile]) -> _Doubt:
        inspector, node = self.inspector, step.node
        read = inspector.take_doubt(step)
        if role == "outside":
            return _Doubt(True, outsider(inspector, step))
        if fed.whole:
            return fed
        if node.location in self.unforeseeable:
            return _Doubt(True, self.unforeseeable[node.location])
        if role == "calls":
            streams = not node.type.endswith("Executor") or inspector.auditing or fed.marker
            return _Doubt(True, inspector.merge.marker(node.location)) if streams else fed
        if role == "recalls":
            rows = step.run.call.previous.rows
            return _Doubt(are_unknown(rows), marker_in_rows(rows))
        marker = fed.marker or read
        if role != "decides" and not (read and "'Boolean'" in repr(node.settings)):
            return _Doubt(False, marker)
        marker = marker or obstacle(inspector, step, files)
        return _Doubt(bool(marker), marker)

    def _is_barred(self, step: Step) -> bool:
        marker = barrier(self.inspector, step)
        if self.unforeseeable.get(step.location) == _BARRED:
            marker = self.inspector.causes.marker(step.location, "its child could not be followed")
        if marker:
            self.inspector.set_any(step, marker)
            self._doubts[step.run, step.node.id] = _Doubt(True, marker)
            self.may_fail = True
        return bool(marker)

    def _pass_over(self, step: Step, files: list[NamedFile], marker: str) -> None:
        for file in files:
            if file.site.purpose == "read" and file.text.endswith(".properties"):
                report_missing(self.inspector, step, file)
        pass_over(self.inspector, step, files, marker)

    async def _run(self, step: Step, role: Role, looked: list[Reading]) -> None:
        inspector, node = self.inspector, step.node
        doubt = self._doubts[step.run, node.id]

        try:
            await _drive(inspector, step, role)
        except Exception as error:
            read = inspector.take_doubt(step)
            if self.spoiled:
                raise
            if role == "calls" and doubt.whole and not isinstance(error, LoadError):
                self.spoiled, self.unforeseeable[node.location] = True, _BARRED
                raise
            if doubt.whole or (is_foreseen(inspector, step, error) and not (doubt.marker or read)):
                inspector.report("error", as_error(error, step.location), step.run.calls)
                inspector.journal.readings += looked
                raise
            self._spoil(node, read or excuse(inspector, step, error))
            raise
        read = inspector.take_doubt(step)
        if read and not doubt.whole and (role == "decides" or (role == "calls" and step.outbound)):
            self._spoil(node, read)

    def _spoil(self, node: Node, marker: str) -> None:
        self.spoiled |= node.location not in self.unforeseeable
        self.unforeseeable[node.location] = marker


@coroutine
def _drive(inspector: Inspector, step: Step, role: Role) -> Generator[Any, None, None]:
    """Run a step's code, against the clock unless it has a child to follow."""
    code: Coroutine[Any, None, None] = call_node(step)
    try:
        while True:
            try:
                with inspector.timed(None if role == "calls" else step.node):
                    wait = code.send(None)
            except StopIteration:
                return
            if step.counts["written"] > ROWS_LIMIT:
                raise UnsupportedError("it has too many rows")
            yield wait
    finally:
        code.close()


def _flow(inspector: Inspector, whole: Run, part: Definition, run_step: StepCode) -> Flow:
    run = copy(whole)
    run.definition = part
    registry = run.engine.registry
    waive_checks(registry.require("runner", "transformation"), run.definition)
    for node in run.definition.nodes:
        if isinstance(node.options.get("copies"), str):
            # The number may be unknown, and one copy reads what all of them read.
            node.options["copies"] = 1
        if options_of not in node.cache:
            _share_options(inspector, node)
    return Flow(run, run_step=run_step)


def _share_options(inspector: Inspector, node: Node) -> None:
    """Most steps have the same options, which are then bound only once."""
    options, text = options_of(node), repr(node.options)
    waive_checks(inspector.registry.require("node", "step"), options)
    if not has_markers(text):
        node.cache[options_of] = inspector.step_options.setdefault(text, options)


def _feed(step: Step, marker: str) -> None:
    """Give a step the one row that stands for all that could come."""
    channel = Channel("", step.node.name)
    for batch in batches_of(unknown_rows(marker)):
        channel.put(batch)
    channel.ended = True
    step.input = Input([channel], step.counts)
