import re
from collections.abc import Callable
from typing import Any

from lxml.etree import SubElement

from gooseneck_plugins.base.file_path import FilePath
from gooseneck_plugins.base.transfer import copy_file, is_same, move_file
from gooseneck_plugins.entries.files.routes import ListedRoute, Route, Transfer
from gooseneck_plugins.files.listing import Kind, find_files
from gooseneck_plugins.files.selection import add_to_result, files_inside, guard_deletion
from gooseneck_plugins.files.tally import Tally
from gooseneck_plugins.sdk import Entry, GooseneckError, Level, entry, setting

_MARKER = re.compile(r"^EMPTY_(SOURCE|DEST)_URL-\d+-")


def _marked(tag: str) -> tuple[Callable[[Any], str], Callable[[Any, str], None]]:
    """The codec of a path that Spoon saves after `EMPTY_DEST_URL-0-` or such."""

    def read(element: Any) -> str:
        return _MARKER.sub("", element.findtext(tag) or "")

    def write(element: Any, path: str) -> None:
        found = element.find(tag)
        (SubElement(element, tag) if found is None else found).text = path

    return read, write


class CopiedRoute(ListedRoute):
    source: str = setting(path="read", codec=_marked("source_filefolder"))
    destination: str = setting(path="write", codec=_marked("destination_filefolder"))


class CopyFiles(Transfer):
    files: list[CopiedRoute] = setting("fields/field", only_if="!from_rows")
    empty_folders: bool = setting("copy_empty_folders", doc="With subfolders and no wildcard.")
    overwrite: bool = setting("overwrite_files", doc="Otherwise a file that exists is skipped.")
    remove_source: bool = setting("remove_source_files")


@entry("COPY_FILES", effect="writes", sets=())
def copy_files(settings: CopyFiles, entry: Entry) -> bool:
    """Copy files: copies files, or the matching files of folders."""
    if settings.remove_source and not settings.from_rows:
        for position in range(len(settings.files)):
            guard_deletion(entry, "files", position, "source")
    tally, copies = Tally(entry), list[FilePath]()

    def follow(route: Route) -> None:
        source, target = settings.ends(entry, route)
        found = _sources(settings, source, route.wildcard)
        tally.each(found, lambda path: copy(path, target / path.relative_to(source)))

    def copy(source: FilePath, target: FilePath) -> None:
        if source.is_dir():
            target.mkdir(parents=True, exist_ok=True)
        elif target.is_dir():
            raise GooseneckError(f"{source} cannot replace the folder {target}")
        elif target.exists() and (not settings.overwrite or is_same(source, target)):
            entry.log(f"{target} exists, so it is left as it is", Level.DETAILED)
        else:
            target.parent.mkdir(parents=True, exist_ok=True)
            (move_file if settings.remove_source else copy_file)(source, target)
            entry.log(f"Copied {source} to {target}", Level.DETAILED)
            copies.append(target)

    tally.each(settings.routes(entry, settings.files, removes=settings.remove_source), follow)
    if settings.add_to_result:
        add_to_result(entry, copies)
    return tally.outcome()


def _sources(settings: CopyFiles, source: FilePath, wildcard: str) -> list[FilePath]:
    with_folders = settings.subfolders and settings.empty_folders and not wildcard
    kind: Kind = "all" if with_folders else "files"
    find = files_inside if settings.remove_source else find_files
    return list(find(source, wildcard, subfolders=settings.subfolders, kind=kind))
