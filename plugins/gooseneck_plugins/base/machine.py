"""The time zone and the locale that Java would find on this machine, and where."""

import os
import re
import sys
from contextlib import suppress
from pathlib import Path

from gooseneck import Location, Origin, Value
from gooseneck_plugins.base.zones import offset_in, offset_name

ENGLISH = "en_US"

_ZONE_FILE = "/etc/localtime"
_POSIX_ZONE = re.compile(r"(?!GMT)(?:[A-Za-z]{3,}|<[^>]+>)([+-]?)(\d\d?(?::\d\d)?)(?![\d/]).*")
_JAVA_KNOWS = "EST5EDT", "CST6CDT", "MST7MDT", "PST8PDT"


def machine_zone() -> Value:
    if text := os.environ.get("TZ", "").removeprefix(":"):
        name = _system_zone().text if text == _ZONE_FILE else _zone_name(text)
        return Value(name, Origin("environment TZ"))
    return _system_zone()


def machine_locale() -> Value:
    for variable in ("LC_ALL", "LC_MESSAGES", "LANG"):
        if text := os.environ.get(variable):
            name = re.match(r"[a-z]{2,3}(?:_[A-Z]{2})?(?![A-Za-z])", text)
            return Value(name[0] if name else ENGLISH, Origin(f"environment {variable}"))
    if sys.platform == "win32":
        import ctypes
        import locale

        code = ctypes.windll.kernel32.GetUserDefaultUILanguage()
        return Value(locale.windows_locale.get(code, ENGLISH), Origin("system"))
    return Value(ENGLISH, Origin("built-in"))


def _system_zone() -> Value:
    with suppress(OSError):
        if "zoneinfo/" in (target := os.readlink(_ZONE_FILE)):
            return Value(_zone_name(target), Origin("system", Location(Path(_ZONE_FILE))))
    if sys.platform != "win32" and not os.path.exists(_ZONE_FILE):
        return Value("UTC", Origin("built-in"))
    from tzlocal import get_localzone_name

    return Value(get_localzone_name() or _ZONE_FILE, Origin("system"))


def _zone_name(text: str) -> str:
    """Of a rule such as `CET-1CEST`, whose sign is reversed, Java keeps the standard offset."""
    if text not in _JAVA_KNOWS and (rule := _POSIX_ZONE.fullmatch(text)):
        return offset_name(offset_in(("+" if rule[1] == "-" else "-") + rule[2]) or 0)
    return text.rpartition("zoneinfo/")[2].removeprefix("posix/")
