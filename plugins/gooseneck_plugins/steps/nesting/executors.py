"""Transformation executor and Job executor: a run of a child for each group of rows."""

import time
from collections.abc import AsyncIterator
from uuid import uuid4

from gooseneck import LogRecord, Result
from gooseneck_plugins.calls.caller import Caller
from gooseneck_plugins.calls.children import load_child
from gooseneck_plugins.calls.loop import attempt
from gooseneck_plugins.calls.rules import JOB_EXECUTOR, TRANSFORMATION_EXECUTOR, Rules
from gooseneck_plugins.calls.unhandled import is_failure, note_unhandled
from gooseneck_plugins.rows.batch import batches_of
from gooseneck_plugins.sdk import Batch, Field, GooseneckError, Layout, Record, Step, step
from gooseneck_plugins.steps.nesting.executor_settings import (
    Executor,
    JobExecutor,
    TransformationExecutor,
)

_COUNTS = "read", "written", "input", "output", "rejected", "updated", "deleted", "retrieved"


@step("TransExecutor", effect="pure", sets=(), calls=TRANSFORMATION_EXECUTOR)
async def transformation_executor(settings: TransformationExecutor, step: Step) -> None:
    """Transformation executor. A child that fails does not fail the step."""
    await _execute(settings, step, TRANSFORMATION_EXECUTOR, settings.input_target)


@step("JobExecutor", effect="pure", sets=(), calls=JOB_EXECUTOR)
async def job_executor(settings: JobExecutor, step: Step) -> None:
    """Job executor. The job is a root of its own, and its failure does not fail the step."""
    await _execute(settings, step, JOB_EXECUTOR, "")


async def _execute(settings: Executor, step: Step, rules: Rules, input_target: str) -> None:
    child = load_child(step, settings, rules.child)
    caller = Caller(step, rules, child, settings.parameters, pass_all=settings.pass_all)
    summary = _summary_fields(settings)
    summary_layout = Layout(field for field in summary if field.name)
    files_layout = Layout([Field(settings.file_name_field or "FileName")])
    declared_rows = Layout(spec.field() for spec in settings.rows_fields)

    for target in (
        input_target,
        settings.summary_target,
        settings.rows_target,
        settings.files_target,
    ):
        if target and not step.has_target(target):
            step.warn(f"no enabled hop leads to {target!r}, so its rows are dropped")

    async def send(batch: Batch, target: str) -> None:
        if step.has_target(target):
            await step.emit(batch, target)

    async for group in _groups(settings, step):
        await send(Batch(group[0].layout, [record.values for record in group]), input_target)
        call = caller.call(group[rules.row_of_group], Result(rows=group), step.run.call.arguments)
        log: list[LogRecord] = []
        if settings.log_text_field:
            call.sinks = (*call.sinks, log.append)
        started = time.monotonic()
        result = attempt(step.engine, call)
        if is_failure(result) and not (
            step.has_target(settings.summary_target) or step.run.stopped
        ):
            note_unhandled(step, f"{child.name} failed, and no hop takes its execution results")

        is_job = rules.child == "job"
        if step.has_target(settings.rows_target) and (is_job or result.rows is not group):
            for batch in batches_of(result.rows):
                rows = _as_declared(batch, declared_rows) if is_job else batch
                await step.emit(rows, settings.rows_target)
        values = _summary(result, time.monotonic() - started, log)
        row = tuple(value for field, value in zip(summary, values, strict=True) if field.name)
        await send(Batch(summary_layout, [row]), settings.summary_target)
        names = [(file.path.url,) for file in result.files]
        await send(Batch(files_layout, names), settings.files_target)
    await send(Batch(declared_rows), settings.rows_target)
    await send(Batch(summary_layout), settings.summary_target)


async def _groups(settings: Executor, step: Step) -> AsyncIterator[list[Record]]:
    by_field = settings.group_field if settings.group_size < 0 else ""
    seconds = settings.group_time / 1000 if settings.group_size < 0 and not by_field else 0
    group: list[Record] = []
    begun = time.monotonic()
    async for batch in step.input:
        for record in batch.records():
            changed = by_field and group and record[by_field] != group[-1][by_field]
            if changed or (group and 0 < seconds <= time.monotonic() - begun):
                yield group
                group, begun = [], time.monotonic()
            group.append(record)
            if len(group) == settings.group_size:
                yield group
                group = []
                await step.start()
    if group:
        yield group


def _as_declared(batch: Batch, declared: Layout) -> Batch:
    """A job's result rows take the fields that the executor lists, by position."""
    for position, field in enumerate(declared):
        if position >= len(batch.layout) or batch.layout[position].type != field.type:
            raise GooseneckError(f"field {position + 1} of the result rows is not a {field.type}")
    return batch.select(declared, range(len(declared)))


def _summary_fields(settings: Executor) -> list[Field]:
    return [
        Field.made(settings.time_field, "Integer", 15, 0),
        Field(settings.result_field, "Boolean"),
        Field.made(settings.errors_field, "Integer", 9, 0),
        *(Field.made(getattr(settings, f"{name}_field"), "Integer", 9, 0) for name in _COUNTS),
        Field.made(settings.exit_status_field, "Integer", 3, 0),
        Field(settings.log_text_field),
        Field(settings.log_channel_field, length=50),
    ]


def _summary(result: Result, seconds: float, log: list[LogRecord]) -> list[object]:
    return [
        round(seconds * 1000),
        result.success,
        result.errors,
        *(result.counts.get(name, 0) for name in _COUNTS),
        result.exit_status,
        "".join(f"{record}\n" for record in log),
        str(uuid4()),
    ]
