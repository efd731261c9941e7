"""The built-in file system."""

from gooseneck import Place
from gooseneck_plugins.base.local_files import LocalFiles
from gooseneck_plugins.project.filesystem import filesystem


@filesystem("file", effect="reads-files")
def local_files(place: Place) -> LocalFiles:
    """The files of this machine, by plain names and `file://` URLs."""
    return LocalFiles()
