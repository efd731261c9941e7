"""Log levels and records."""

import re
import time
from collections.abc import Callable
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029]")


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
        prefix = f"{_stamp(int(self.time) + self.utc_offset)} - {one_line(self.subject)} - "
        if self.level is Level.ERROR:
            prefix += "ERROR : "
        return prefix + printable(self.message).replace("\n", "\n" + prefix)


LogSink = Callable[[LogRecord], object]


def one_line(text: str) -> str:
    """Text that can neither move a terminal's cursor nor forge a line of the log."""
    return text if text.isprintable() else _CONTROL.sub(lambda found: repr(found[0])[1:-1], text)


def printable(text: str) -> str:
    """`one_line` for each line of a text."""
    if text.isprintable():
        return text
    return "\n".join(map(one_line, text.replace("\r\n", "\n").split("\n")))


@lru_cache(maxsize=1)
def _stamp(second: int) -> str:
    return time.strftime("%Y/%m/%d %H:%M:%S", time.gmtime(second))
