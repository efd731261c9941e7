from gooseneck_plugins.sdk import Entry, Settings, entry, setting
from gooseneck_plugins.settings.levels import LEVELS, LevelName


class WriteToLog(Settings):
    message: str = setting("logmessage")
    level: LevelName = setting("loglevel")
    subject: str = setting("logsubject")


@entry("WRITE_TO_LOG", effect="pure", sets=(), keeps_errors=True, role="copies")
def write_to_log(settings: WriteToLog, entry: Entry) -> bool:
    """Write to log: succeeds, but keeps the error count."""
    if settings.message:
        entry.log(settings.message, LEVELS[settings.level], settings.subject)
    return True
