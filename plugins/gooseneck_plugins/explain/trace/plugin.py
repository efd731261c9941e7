"""Starts a recording when one is asked for, and names the undefined variables near a failure."""

import os

from gooseneck import Context, Engine, Level, Place, Result, Run, hookimpl


@hookimpl(tryfirst=True)
def gooseneck_configure(engine: Engine) -> None:
    file = engine.options.extra.get("trace") or os.environ.get("GOOSENECK_TRACE")
    if file and engine.allows("writes"):
        from gooseneck_plugins.explain.trace.recorder import record

        record(engine, file)


@hookimpl
def gooseneck_node_finished(context: Context, result: Result) -> None:
    if result.errors:
        _name_undefined(context)


@hookimpl
def gooseneck_run_finished(run: Run, result: Result) -> None:
    if not result.success:
        _name_undefined(run)


def _name_undefined(place: Place) -> None:
    for name, location in list(place.undefined.items()):
        if place.engine.first_time(_name_undefined, name, location):
            message = f"variable {name} was not defined at {location}, which may be the cause"
            place.log(f"{message}; `gooseneck explain` tells why", Level.ERROR)
