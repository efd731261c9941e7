"""Gooseneck's kernel: variable spaces, scope and the run lifecycle. The rest is plugins."""

from gooseneck.api import Outcome, run
from gooseneck.component import Component
from gooseneck.context import Context, Place, Read
from gooseneck.definition import Definition, Hop, Node, Parameter
from gooseneck.effects import Effect
from gooseneck.engine import Engine, Options
from gooseneck.errors import GooseneckError, Location
from gooseneck.hookspecs import hookimpl
from gooseneck.lifecycle import Call, Result, Run
from gooseneck.log import Level, LogRecord
from gooseneck.scope import Scope
from gooseneck.variables import Origin, Space, Value

__version__ = "0.1.0"

__all__ = [
    "Call",
    "Component",
    "Context",
    "Definition",
    "Effect",
    "Engine",
    "GooseneckError",
    "Hop",
    "Level",
    "Location",
    "LogRecord",
    "Node",
    "Options",
    "Origin",
    "Outcome",
    "Parameter",
    "Place",
    "Read",
    "Result",
    "Run",
    "Scope",
    "Space",
    "Value",
    "hookimpl",
    "run",
]
