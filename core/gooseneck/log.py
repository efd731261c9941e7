"""Log levels and records."""

import time
from collections.abc import Callable
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple


class Level(IntEnum):
    NOTHING = 0
    ERROR = 1
    MINIMAL = 2
    BASIC = 3
    DETAILED = 4
    DEBUG = 5
    ROWLEVEL = 6


class LogRecord(NamedTuple):
    """One message, with secrets already hidden. As text it has Kettle's line format."""

    time: float
    level: Level
    subject: str
    message: str
    utc_offset: int = 0
    """That of the run's time zone, in seconds."""

    def __str__(self) -> str:
        prefix = f"{_stamp(int(self.time) + self.utc_offset)} - {self.subject} - "
        if self.level is Level.ERROR:
            prefix += "ERROR : "
        return prefix + self.message.replace("\n", "\n" + prefix)


LogSink = Callable[[LogRecord], object]


@lru_cache(maxsize=1)
def _stamp(second: int) -> str:
    return time.strftime("%Y/%m/%d %H:%M:%S", time.gmtime(second))
