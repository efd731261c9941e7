"""Running a step's scripts on batches."""

import json
from collections.abc import Iterator
from functools import cached_property
from itertools import zip_longest
from typing import Any, NamedTuple

from gooseneck import GooseneckError
from gooseneck_plugins.expressions.values import from_units
from gooseneck_plugins.javascript import columns
from gooseneck_plugins.javascript.program import Plan, first_row, row_loop
from gooseneck_plugins.javascript.sandbox import Sandbox
from gooseneck_plugins.javascript.sources import Script
from gooseneck_plugins.rows import BATCH_ROWS, Batch, Row, RowError
from gooseneck_plugins.rows.terms import Evaluation, Term, kept
from gooseneck_plugins.runners.flow.step import Step

ABORT, ERROR = -1, -2

# A script that makes rows of its own may make many for each.
_MAKING_ROWS = 1000


class Failure(NamedTuple):
    row: Row
    error: RowError
    rows_before: int
    """How many rows of the outcome were made before it."""


class Outcome(NamedTuple):
    batch: Batch
    failures: list[Failure]
    status: int
    """0, or the `trans_Status` that ended the step."""


class RowScript:
    def __init__(self, step: Step, sandbox: Sandbox, plan: Plan, script: Script) -> None:
        self._sandbox, self._plan, self._script = sandbox, plan, script
        sandbox.start("batch", plan.described() | {"rejects": step.rejects is not None})

    def begin(self, script: Script, batch: Batch) -> Outcome:
        self._sandbox.compile(first_row(self._plan))(self._packed(batch[:1]))
        return self.run_once(script)

    def run_once(self, script: Script) -> Outcome:
        """Run a start or end script, which makes no rows but those of `putRow`."""
        self._sandbox.run(script)
        closing = "{ const batch = __kettle.library('batch'); batch.count = 0; batch.close(); }"
        return self._outcome(Batch(self._plan.input), self._sandbox.evaluate(closing))

    def run(self, batch: Batch) -> Iterator[Outcome]:
        """A large batch goes in parts, and the engine works on each while the last one travels."""
        size = _MAKING_ROWS if self._plan.makes_rows else BATCH_ROWS
        if len(batch) <= size:
            yield self._outcome(batch, self._program(self._packed(batch)))
            return
        parts = [batch[start : start + size] for start in range(0, len(batch), size)]
        result = self._sandbox.in_background(self._program, self._packed(parts[0]))
        for part, following in zip_longest(parts, parts[1:]):
            given = self._packed(following) if following else None
            reply = result()
            if given:
                result = self._sandbox.in_background(self._program, given)
            yield self._outcome(part, reply)

    @cached_property
    def _program(self) -> Any:
        code = self._sandbox.prepare(self._script)
        self._sandbox.compile(code)  # Alone, so that a stray brace is reported where it is.
        return self._sandbox.compile(row_loop(self._plan, code))

    def _packed(self, batch: Batch) -> str:
        evaluation, packed = Evaluation(batch), []
        for at in self._plan.sent:
            field = self._plan.input[at]
            term = Term(field, position=at)
            term = term.to("Integer") if field.type == "Date" else term
            packed.append(columns.pack(term.type, evaluation.values(term)))
        return json.dumps({"count": len(batch), "columns": packed})

    def _outcome(self, batch: Batch, text: str) -> Outcome:
        reply, plan = json.loads(text), self._plan
        try:
            made = {
                at: columns.unpack(plan.output[at].type, column)
                for at, column in zip(plan.written, reply["columns"], strict=True)
            }
        except (OverflowError, ValueError):
            raise GooseneckError("the script made a date outside the years 1 to 9999") from None
        if "\\ud" in text:
            made = {at: [_well_formed(value) for value in values] for at, values in made.items()}
        failures = [
            Failure(batch.rows[at], self._error(message, stack), before)
            for at, before, message, stack in reply["failures"]
        ]
        if reply["count"] < len(batch):
            batch = batch[: reply["count"]]
        if (dropped := set(reply["dropped"])) and not plan.is_whole:
            batch = kept(batch, [at not in dropped for at in range(len(batch))])
        return Outcome(self._joined(batch, made), failures, reply["status"])

    def _joined(self, batch: Batch, made: dict[int, list[Any]]) -> Batch:
        """The fields that the script made, beside those that it left alone."""
        layout = self._plan.output
        if not made:
            return batch.relabelled(layout)
        if batch.is_columnar:
            from gooseneck_plugins.rows.columns import series_of

            own = {at: series_of(layout[at].type, values) for at, values in made.items()}
            series = dict(enumerate(batch.columns)) | own
            return Batch.of_columns(layout, [series[at] for at in range(len(layout))])
        values = [made[at] if at in made else _column(batch, at) for at in range(len(layout))]
        return Batch(layout, list(zip(*values, strict=True)))

    def _error(self, message: str, stack: str) -> RowError:
        error = RowError(from_units(message), code="SCR-001")
        self._sandbox.sources.locate(error, stack).at(self._script.location)
        return error


def _column(batch: Batch, at: int) -> list[Any]:
    return [row[at] for row in batch.rows]


def _well_formed(value: Any) -> Any:
    """Cutting a text may leave half of a character."""
    return from_units(value) if isinstance(value, str) else value
