"""Java properties files, with the line of each key."""

import re
from pathlib import Path
from typing import NamedTuple

from gooseneck import GooseneckError, Location
from gooseneck_plugins.files.text import read_config_text

_LINE_END = re.compile(r"\r\n?|\n")


class Property(NamedTuple):
    name: str
    text: str
    location: Location


def read_properties(path: Path) -> list[Property]:
    """A file's keys in order. Where one is repeated, the last wins."""
    import javaproperties

    found = {}
    line = 1
    try:
        for part in javaproperties.parse(read_config_text(path)):
            if isinstance(part, javaproperties.KeyValue):
                found[part.key] = Property(part.key, part.value, Location(path, line))
            line += len(_LINE_END.findall(part.source))
    except javaproperties.InvalidUEscapeError:
        message = r"\u must be followed by four hex digits; write a backslash as \\"
        raise GooseneckError(message, Location(path, line)) from None
    return list(found.values())
