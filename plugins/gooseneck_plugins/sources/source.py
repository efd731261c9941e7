"""What a property source works with."""

from dataclasses import dataclass, field
from pathlib import Path

from gooseneck import Engine, Location, Origin, Place, Value
from gooseneck_plugins.config import config_of
from gooseneck_plugins.files.paths import to_path


class Source(Place):
    """A source's function gets this beside its settings, and calls `set` for each variable."""

    def __init__(self, engine: Engine, type_: str, location: Location) -> None:
        options = engine.options
        super().__init__(engine, engine.globals, location, type_, options.level, options.sinks)
        self.type = type_

    def set(self, name: str, text: str, at: Location | None = None, secret: bool = False) -> None:
        if secret:
            self.engine.secrets.add(text)
        self.space.set(name, text, Origin(self.type, at or self.location))

    def path(self, name: str) -> Path:
        """A path from `gooseneck.toml`, which is relative to that file."""
        return to_path(name, config_of(self.engine).folder)


@dataclass
class Search:
    """Where an engine looked for its global variables."""

    places: list[str] = field(default_factory=list)
    skipped: list[tuple[Location, dict[str, Value]]] = field(default_factory=list)
    """Each source that was not read, with the values that it could have replaced."""


def search_of(engine: Engine) -> Search:
    search: Search = engine.state.setdefault(Search, Search())
    return search
