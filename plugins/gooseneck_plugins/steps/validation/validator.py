import operator
from functools import reduce

from gooseneck_plugins.rows.compare import empty_is_null
from gooseneck_plugins.rows.conditions import negation
from gooseneck_plugins.rows.terms import Evaluation, Term, apply, constant, kept, read
from gooseneck_plugins.sdk import Batch, GooseneckError, Layout, Record, Row, RowError, Step, step
from gooseneck_plugins.steps.validation.checks import Check, checks_of
from gooseneck_plugins.steps.validation.settings import Validation, Validator

Checks = list[tuple[Validation, Check]]


@step("Validator", effect="pure", sets=())
async def data_validator(settings: Validator, step: Step) -> None:
    """Data validator: rejects the rows that break a rule, with a code for each rule."""
    names = {rule.source_step for rule in settings.validations if rule.allowed_from_step}
    inputs = {name: step.input_from(name) for name in sorted(names)}
    sources = {
        name: Batch(await one.layout(), await one.all_rows()) for name, one in inputs.items()
    }
    step.declare(layout := await step.input.layout())
    checks: Checks = []
    for rule in settings.validations:
        value = read(layout, rule.field)
        source = sources[rule.source_step] if rule.allowed_from_step else None
        try:
            made = checks_of(rule, value, source, empty_is_null=empty_is_null(step))
            checks += [(rule, check) for check in made]
        except GooseneckError as error:
            raise error.at(rule.at()) from None
    fails = reduce(_either, (check.fails for _, check in checks), constant("Boolean", False))

    async for batch in step.input:
        evaluation = Evaluation(batch)
        passed = evaluation.column(negation(fails))
        if evaluation.failures:
            raise evaluation.failures[min(evaluation.failures)]
        failed = kept(batch, evaluation.column(fails))
        if len(failed) and step.rejects is None:
            step.send(batch[: list(passed).index(False)])
        _reject(settings, step, failed, checks)
        await step.emit(kept(batch, passed))


def _either(one: Term, other: Term) -> Term:
    return apply("Boolean", operator.or_, one, other, shortcut=operator.or_)


def _reject(settings: Validator, step: Step, failed: Batch, checks: Checks) -> None:
    if not len(failed):
        return
    evaluation, layout = Evaluation(failed), failed.layout
    verdicts = zip(*(evaluation.values(check.fails) for _, check in checks), strict=True)
    for row, verdict in zip(failed.rows, verdicts, strict=True):
        broken = [pair for pair, is_broken in zip(checks, verdict, strict=True) if is_broken]
        errors = [
            _error(layout, row, *pair) for pair in broken[: None if settings.report_all else 1]
        ]
        if settings.in_one_row and step.rejects is not None:
            details = zip(*((one.message, one.field, one.code) for one in errors), strict=True)
            message, field, code = map(settings.separator.join, details)
            errors = [RowError(message, field, code, len(errors))]
        for error in errors:
            step.reject(layout, row, error)


def _error(layout: Layout, row: Row, rule: Validation, check: Check) -> RowError:
    message = rule.description
    if not message:
        at = layout.position(rule.field)
        [text] = Record(Layout([layout[at]]), (row[at],)).shown()
        shown = text if row[at] is None else repr(text)
        message = f"field {rule.field!r} is {shown}, {check.complaint}"
    return RowError(message, rule.field, rule.code or f"KVD{check.number:03}")
