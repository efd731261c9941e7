from __future__ import annotations

import os
import time
import uuid
from urllib.parse import quote_plus, unquote_plus

from gooseneck import Context, Scope
from gooseneck_plugins.base.text import codec_name
from gooseneck_plugins.expressions.classes import java_class, require_real_run
from gooseneck_plugins.expressions.jdk.dates import now
from gooseneck_plugins.expressions.jdk.parameters import Shown
from gooseneck_plugins.expressions.values import text_of
from gooseneck_plugins.rows.instants import to_millis


class PrintStream:
    """What is printed goes to the log, where secrets are hidden."""

    def println(self, context: Context, value: Shown = "") -> None:
        context.log(text_of(value))

    print = println


class System:
    """The clock, the globals and the process environment."""

    out = err = PrintStream()

    @staticmethod
    def current_time_millis(context: Context) -> int:
        return to_millis(now(context))

    @staticmethod
    def nano_time(context: Context) -> int:
        require_real_run(context, "reading the clock", "external")
        return time.monotonic_ns()

    @staticmethod
    def get_property(context: Context, name: str, fallback: str | None = None) -> str | None:
        text = context.engine.place(context.location).get(name)
        return fallback if text is None else text

    @staticmethod
    def set_property(context: Context, name: str, text: str) -> None:
        context.engine.globals.set(name, text, context.origin("node", scope=Scope.JVM))

    @staticmethod
    def getenv(name: str) -> str | None:
        return os.environ.get(name)

    @staticmethod
    def line_separator() -> str:
        return os.linesep


class Thread:
    """Waiting."""

    @staticmethod
    def sleep(context: Context, millis: int) -> None:
        require_real_run(context, "waiting", "external")
        context.sleep(millis / 1000)


class UUID:
    """Unique identifiers."""

    def __init__(self, text: str) -> None:
        self._text = str(uuid.UUID(text))

    @staticmethod
    def random_uuid(context: Context) -> UUID:
        require_real_run(context, "drawing a random identifier", "external")
        return UUID(str(uuid.uuid4()))

    def to_string(self) -> str:
        return self._text


class URLEncoder:
    """Escapes text for a query string."""

    @staticmethod
    def encode(text: str, encoding: str = "") -> str:
        return quote_plus(text, "*", codec_name(encoding)).replace("~", "%7E")


class URLDecoder:
    """Reads text from a query string."""

    @staticmethod
    def decode(text: str, encoding: str = "") -> str:
        return unquote_plus(text, codec_name(encoding))


SYSTEM = java_class("java.lang.System", System)
THREAD = java_class("java.lang.Thread", Thread)
UNIQUE_ID = java_class("java.util.UUID", UUID)
URL_ENCODER = java_class("java.net.URLEncoder", URLEncoder)
URL_DECODER = java_class("java.net.URLDecoder", URLDecoder)
