"""Reading and changing any setting of any step or entry, by way of its schema."""

from gooseneck_plugins.injection.document import Document, load
from gooseneck_plugins.injection.editor import Editor

__all__ = ["Document", "Editor", "load"]
