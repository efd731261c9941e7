"""The default `exit-code`: failures that Kettle's result hides still fail the run, at its end."""

from collections import Counter

from gooseneck import Engine, GooseneckError, Level, Location, Place, Result
from gooseneck_plugins.base.work import Work, note_work
from gooseneck_plugins.project.as_kettle import as_kettle, way_back


class FalseCondition(Result):
    """The result of a job that ended on a condition that is merely false."""


def is_failure(result: Result) -> bool:
    return not (result.success or isinstance(result, FalseCondition))


def note_unhandled(place: Place, what: str, at: Location | None = None) -> None:
    """Change no result, so that the work goes on as in Kettle."""
    engine = place.engine
    if engine.allows("writes") and not as_kettle(engine, "exit-code"):
        failure = GooseneckError(what + way_back("exit-code"), at or place.location)
        unhandled_in(engine)[engine.secrets.redact(str(failure))] += 1
        note_work(Work(hid_failure=True))


def unhandled_in(engine: Engine) -> Counter[str]:
    """The failures so far, each with how often it happened."""
    new = _Unhandled()
    known: _Unhandled = engine.state.setdefault(_Unhandled, new)
    if known is new:
        engine.registry.add(new)
    return known.failures


def fails_only_unhandled(engine: Engine, whole: Result) -> bool:
    """Whether Kettle would have called this a success."""
    return 0 < whole.errors == unhandled_in(engine).total()


class _Unhandled:
    def __init__(self) -> None:
        self.failures: Counter[str] = Counter()

    def gooseneck_conclude(self, engine: Engine, result: Result) -> None:
        for failure, times in self.failures.items():
            engine.place().log(failure if times == 1 else f"{times} times: {failure}", Level.ERROR)
            result.success, result.errors = False, result.errors + times
        result.unhandled = list(self.failures)
