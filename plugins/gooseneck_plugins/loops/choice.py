"""Which executor runs a loop: `--parallel`, then `gooseneck.toml`, then Kettle's serial way."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from gooseneck import Component, Context, Engine, GooseneckError, Place
from gooseneck.definition import Configured
from gooseneck.errors import suggest
from gooseneck_plugins.calls.rules import rules_of
from gooseneck_plugins.loops.forwarding import in_worker
from gooseneck_plugins.project.config import config_of
from gooseneck_plugins.project.files import project_files
from gooseneck_plugins.settings.binding import bind
from gooseneck_plugins.settings.declaration import Settings, setting

EACH = "--each"
"""Stands for an entry's name in the loop of `run --each`."""


class Workers(Settings):
    """What the settings of every executor extend."""

    workers: int = setting(default=2, doc="How many rows run at a time.")


class Choice(NamedTuple):
    executor: Component
    settings: Workers


def parallel_entries(engine: Engine) -> dict[str, Configured]:
    """The entries that do not run serially, with their settings, by lower-case name."""
    config, extra = config_of(engine).whole, engine.options.extra
    chosen = {
        name.lower(): Configured(_as_table(value), config.locate(("parallel", name)))
        for name, value in config.settings.get("parallel", {}).items()
    }
    for name, value in (extra.get("parallel") or {}).items():
        listed = chosen.get(name.lower(), Configured()).settings
        chosen[name.lower()] = Configured(listed | _as_table(value))
    return {name: one for name, one in chosen.items() if one.settings.get("executor") != "serial"}


def choose(place: Place) -> Choice:
    """The executor and its settings for the loop at a place."""
    engine = place.engine
    name = place.node.name if isinstance(place, Context) else EACH
    chosen = parallel_entries(engine).get(name.lower()) if engine.allows("writes") else None
    settings = {"executor": "serial"} if chosen is None else dict(chosen.settings)
    location = chosen.location if chosen else place.location
    executor = engine.registry.require("executor", settings.pop("executor", "processes"), location)
    engine.state.setdefault(choose, set()).add(name)
    return Choice(executor, bind(executor, Configured(settings, location), place))


def warn_of_unused(engine: Engine) -> None:
    """Warn of each name given to `--parallel` under which no loop ran."""
    looped = engine.state.get(choose, ())
    for name in engine.options.extra.get("parallel") or {}:
        if name != EACH and name.lower() not in map(str.lower, looped):
            message = f"--parallel: no entry named {name!r} ran for each row"
            engine.place().warn(message + suggest(name, looped))


def warn_of_unmatched(engine: Engine) -> None:
    """Warn of each name in `[parallel]` that no job of the project has for an entry."""
    config = config_of(engine)
    listed = config.whole.settings.get("parallel")
    if not listed or engine.stopped or in_worker(engine) or not engine.first_time(__name__):
        return
    looped = engine.state.get(choose, set())
    for name in listed:
        known = set(looped)
        if name == EACH or name.lower() in map(str.lower, known):
            continue
        for entry in _calling_entries(engine, config.folder, name):
            if entry.lower() == name.lower():
                break
            known.add(entry)
        else:
            message = f"[parallel]: no job of the project has an entry {name!r} that calls a child"
            at = config.whole.locate(("parallel", name))
            engine.place().warn(message + suggest(name, known), at)


def _calling_entries(engine: Engine, folder: Path, likely: str) -> Iterator[str]:
    """Parsing is slow, so the files that hold the likely name come first."""

    def lacks_name(path: Path) -> bool:
        with suppress(OSError):
            return likely.encode().lower() not in path.read_bytes().lower()
        return True

    roots = filter(None, (engine.options.file, folder))
    for path in sorted(filter(Path.is_file, project_files(engine.registry, roots)), key=lacks_name):
        with suppress(GooseneckError):
            for node in engine.load(path).nodes:
                component = node.kind == "entry" and engine.registry.find(node.kind, node.type)
                if component and rules_of(component):
                    yield node.name


def _as_table(value: Any) -> dict[str, Any]:
    return dict(value) if isinstance(value, dict) else {"workers": value}
