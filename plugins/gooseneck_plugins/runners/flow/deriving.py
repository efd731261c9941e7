"""Running a step whose output fields are terms of its input."""

from collections.abc import Sequence

from gooseneck import GooseneckError
from gooseneck_plugins.rows import Batch
from gooseneck_plugins.rows.terms import Evaluation, Term, kept, layout_of
from gooseneck_plugins.runners.flow.step import Step


async def derive(step: Step, terms: Sequence[Term], code: str = "") -> None:
    """Emit the terms for every input row. A row that fails is rejected with this code."""
    step.declare(layout := layout_of(terms))
    async for batch in step.input:
        evaluation = Evaluation(batch)
        result = evaluation.batch_of(layout, terms)
        if evaluation.failures:
            result = _without_failures(step, evaluation, result, code)
        await step.emit(result)


def _without_failures(step: Step, evaluation: Evaluation, result: Batch, code: str) -> Batch:
    batch, failures = evaluation.batch, evaluation.failures
    passed = [at not in failures for at in range(len(batch))]
    failed = kept(batch, [not one for one in passed])
    for at, row in zip(sorted(failures), failed.rows, strict=True):
        failures[at].code = failures[at].code or code
        try:
            step.reject(batch.layout, row, failures[at])
        except GooseneckError:
            step.send(kept(result[:at], passed[:at]) if at else Batch(result.layout))
            raise
    return kept(result, passed)
