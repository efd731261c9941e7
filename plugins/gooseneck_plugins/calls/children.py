"""Finding the file that a caller names."""

from pathlib import Path

from gooseneck import Definition, GooseneckError, Place
from gooseneck.errors import LoadError
from gooseneck_plugins.calls.settings import ChildSettings
from gooseneck_plugins.files.paths import to_path

SUFFIXES = {"job": ".kjb", "transformation": ".ktr"}


def child_path(place: Place, settings: ChildSettings, kind: str) -> Path:
    if settings.filename and (settings.located_by == "filename" or not settings.child_name):
        return to_path(settings.filename)
    if not settings.child_name:
        raise GooseneckError(f"no {kind} is named")
    name = settings.child_name.removesuffix(SUFFIXES[kind]) + SUFFIXES[kind]
    return to_path(f"{settings.directory}/{name}" if settings.directory else name)


def load_child(place: Place, settings: ChildSettings, kind: str) -> Definition:
    path = child_path(place, settings, kind)
    definition = place.engine.load(path)
    if definition.kind != kind:
        raise LoadError(f"{path} is a {definition.kind}, not a {kind}")
    return definition
