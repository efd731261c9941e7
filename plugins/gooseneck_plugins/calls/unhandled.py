"""The default `exit-code`: failures that Kettle's result hides still fail the run, at its end."""

from gooseneck import GooseneckError, Location, Place
from gooseneck_plugins.base.work import Work, note_work
from gooseneck_plugins.project.as_kettle import as_kettle, way_back


def note_unhandled(place: Place, what: str, at: Location | None = None) -> None:
    """Change no result, so that the work goes on as in Kettle."""
    engine = place.engine
    if engine.allows("writes") and not as_kettle(engine, "exit-code"):
        failure = GooseneckError(what + way_back("exit-code"), at or place.location)
        engine.unhandled[engine.secrets.redact(str(failure))] += 1
        note_work(Work(hid_failure=True))
