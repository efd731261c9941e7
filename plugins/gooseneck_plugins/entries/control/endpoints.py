"""Where a job starts and ends."""

from gooseneck_plugins.sdk import Entry, Level, Settings, entry, setting


class Special(Settings):
    start: bool = False
    dummy: bool = setting(no_effect="an entry that is not the start is a dummy")
    repeat: bool = setting(unsupported=True, only_if="start")
    scheduler_type: int = setting("schedulerType", unsupported=True, only_if="start")
    interval_seconds: int = setting("intervalSeconds", only_if="scheduler_type")
    interval_minutes: int = setting("intervalMinutes", default=60, only_if="scheduler_type")
    hour: int = setting(default=12, only_if="scheduler_type")
    minutes: int = setting(only_if="scheduler_type")
    week_day: int = setting("weekDay", default=1, only_if="scheduler_type")
    day_of_month: int = setting("DayOfMonth", default=1, only_if="scheduler_type")


@entry("SPECIAL", effect="pure", sets=(), decides=False, role="copies")
def special(settings: Special, entry: Entry) -> bool | None:
    """Start, which succeeds; or Dummy, which passes the previous outcome on."""
    return settings.start or None


@entry("SUCCESS", effect="pure", sets=(), role="copies")
def success(settings: Settings, entry: Entry) -> bool:
    """Success: succeeds, whatever came before."""
    return True


class Abort(Settings):
    message: str = ""


@entry("ABORT", effect="pure", sets=(), keeps_errors=True, role="copies")
def abort(settings: Abort, entry: Entry) -> bool:
    """Abort job: fails and stops its own job. The caller goes on."""
    entry.log(settings.message or "Aborting job.", Level.ERROR)
    entry.result.errors = 1
    entry.run.stop()
    return False
