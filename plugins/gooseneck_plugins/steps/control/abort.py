from typing import Literal

from gooseneck_plugins.sdk import GooseneckError, Level, Record, Settings, Step, setting, step


class Abort(Settings):
    threshold: int = setting("row_threshold", doc="How many rows may pass.")
    message: str = ""
    always_log_rows: bool = False
    outcome: Literal["ABORT_WITH_ERROR", "ABORT", "SAFE_STOP"] = setting(
        ("abort_option", "abort_with_error"), aliases={"Y": "ABORT_WITH_ERROR", "N": "ABORT"}
    )


@step("Abort", effect="pure", sets=(), aborts=True)
async def abort(settings: Abort, step: Step) -> None:
    """Abort: stops the transformation when too many rows come.

    Stopping without an error lets the rows under way reach their outputs, so no file is lost.
    """
    step.input.mixed = True
    step.declare(await step.input.layout())
    allowed = max(settings.threshold, 0)
    async for batch in step.input:
        if settings.always_log_rows:
            for record in batch[:allowed].records():
                step.log(f"Wrote row: {_show(record)}", Level.MINIMAL)
        step.send(batch[: allowed + 1])
        if len(batch) > allowed:
            step.log(
                f"Row that caused the abort: {_show(batch[allowed:].records()[0])}", Level.ERROR
            )
            message = settings.message or f"Aborting after {settings.threshold + 1} rows."
            if settings.outcome == "ABORT_WITH_ERROR":
                raise GooseneckError(message)
            step.log(message, Level.ERROR)
            step.flow.scheduler.drain(step)
            return
        allowed -= len(batch)
        await step.start()


def _show(record: Record) -> str:
    return ", ".join(f"[{text}]" for text in record.shown())
