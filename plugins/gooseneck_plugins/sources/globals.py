"""Filling the globals: built-in values, then the sources in order, with `-D` above them all."""

import os
from typing import Any

from gooseneck import Engine, Location, Origin, Value, hookimpl
from gooseneck.definition import Configured
from gooseneck.errors import as_error
from gooseneck_plugins.calls.internal import GLOBAL_VARIABLES
from gooseneck_plugins.config import config_of
from gooseneck_plugins.settings.binding import bind
from gooseneck_plugins.sources import launcher
from gooseneck_plugins.sources.source import Source, search_of

KETTLE_SOURCES = [{"type": "kettle-properties"}]


def places_searched(engine: Engine) -> list[str]:
    """Every place that was asked for global variables, in order, worded for a person."""
    return [*search_of(engine).places, "-D options"]


def skipped_sources(engine: Engine) -> list[Location]:
    """The sources that an inspection did not read. Any undefined name may be one of theirs."""
    return [location for location, _ in search_of(engine).skipped]


def skipped_sources_above(engine: Engine, name: str, value: Value) -> list[Location]:
    """The skipped sources that would replace this global value, if they have its name."""
    return [
        location
        for location, exposed in search_of(engine).skipped
        if name in exposed and exposed[name].origin is value.origin
    ]


@hookimpl
def gooseneck_configure(engine: Engine) -> None:
    space = engine.globals
    built_in = launcher.java_properties() | dict.fromkeys(launcher.FORWARDED, "")
    space.inherit({name: Value(text, Origin("built-in")) for name, text in built_in.items()})
    space.inherit(GLOBAL_VARIABLES)

    defines = _defines(engine)

    def assert_defines() -> None:
        for name, (text, origin, _) in defines.items():
            if name not in space.values or space.values[name].origin is not origin:
                space.set(name, text, origin)

    # A source's own settings may use them, so they are in force before each as well as after.
    assert_defines()
    config = config_of(engine).whole
    for position, listed in enumerate(config.settings.get("sources", KETTLE_SOURCES)):
        _read_source(engine, listed, config.locate(("sources", position)))
        assert_defines()


def _defines(engine: Engine) -> dict[str, Value]:
    words = " ".join(os.environ.get(name, "") for name in launcher.OPTION_VARIABLES).split()
    layers = (
        ("-D", launcher.defines_in(words)),
        ("environment", {n: os.environ[n] for n in launcher.FORWARDED if os.environ.get(n)}),
        ("-D", engine.options.defines),
    )
    return {name: Value(texts[name], Origin(kind)) for kind, texts in layers for name in texts}


def _read_source(engine: Engine, listed: dict[str, Any], location: Location) -> None:
    settings = {key: value for key, value in listed.items() if key != "type"}
    component = engine.registry.require("source", str(listed.get("type", "")), location)
    source = Source(engine, component.name, location)
    try:
        component.implementation(bind(component, Configured(settings, location), source), source)
    except Exception as error:
        raise as_error(error, location) from error.__cause__
