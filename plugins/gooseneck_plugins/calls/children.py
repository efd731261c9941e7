"""Finding the file that a caller names."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from gooseneck import Definition, GooseneckError, Location, Node, Place
from gooseneck.errors import LoadError
from gooseneck.substitution import references
from gooseneck_plugins.base.paths import to_path
from gooseneck_plugins.calls.repository import repository_of
from gooseneck_plugins.calls.settings import ChildSettings

SUFFIXES = {"job": ".kjb", "transformation": ".ktr"}


class NoRepositoryError(GooseneckError):
    """A child is named by its repository path, and no repository is given."""


def child_path(place: Place, settings: ChildSettings, kind: str) -> Path:
    name, by_file = _name(settings, kind)
    in_full = name.removesuffix(SUFFIXES[kind]) + SUFFIXES[kind]
    if name.startswith("file:") or references(name):
        return to_path(name if by_file else in_full)
    if by_file and (path := to_path(name)).is_file():
        return path
    if repository := repository_of(place.engine):
        found = repository.find(in_full)
        return to_path(name) if by_file and not found.is_file() else found
    if by_file or to_path(in_full).is_file():
        return to_path(name if by_file else in_full)
    raise NoRepositoryError(f"{name} is in a repository; name that with -rep or --repository")


def load_child(place: Place, settings: ChildSettings, kind: str) -> Definition:
    path = child_path(place, settings, kind)
    definition = place.engine.load(path)
    if definition.kind != kind:
        raise LoadError(f"{path} is a {definition.kind}, not a {kind}")
    return definition


def naming_places(node: Node) -> list[Location]:
    """Where a caller's settings name its child, the one to blame for a wrong name first."""
    return [node.locate((name,)) for name in reversed(_naming(node.settings))] or [node.location]


def written_name(node: Node) -> str:
    """The name that a caller gives its child, with its references as they stand."""
    return "/".join(str(node.settings[name]) for name in _naming(node.settings))


def _name(settings: ChildSettings, kind: str) -> tuple[str, bool]:
    """The child's name, and whether it is given as a file's."""
    naming = _naming(vars(settings))
    if not naming:
        raise GooseneckError(f"no {kind} is named")
    folder = settings.directory.removesuffix("/") + "/" if "directory" in naming else ""
    names = {"filename": settings.filename, "object_id": settings.object_id}
    return folder + names.get(naming[-1], settings.child_name), naming == ["filename"]


def _naming(settings: Mapping[str, Any]) -> list[str]:
    """The settings of `ChildSettings` that are in use, in the order in which they make the name."""
    located_by = settings.get("located_by", "filename")
    if settings.get("filename") and located_by == "filename":
        return ["filename"]
    if settings.get("object_id") and (located_by == "rep_ref" or not settings.get("child_name")):
        return ["object_id"]
    by_name = ["directory", "child_name"] if settings.get("child_name") else []
    return [name for name in by_name if settings.get(name)]
