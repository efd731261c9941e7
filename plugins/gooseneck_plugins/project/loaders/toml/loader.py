"""Loading and saving `.kjb.toml` and `.ktr.toml` files."""

from pathlib import Path

from gooseneck import Definition
from gooseneck.registry import Registry
from gooseneck_plugins.project.loaders.toml.reading import TomlReader
from gooseneck_plugins.settings.kinds import declare


class TomlLoader:
    """Jobs and transformations in TOML. Saving keeps what only Kettle's XML can say."""

    def __init__(self, registry: Registry) -> None:
        self._registry = registry

    def load(self, path: Path) -> Definition:
        return TomlReader(self._registry, path).definition()

    def dump(self, definition: Definition) -> bytes:
        from gooseneck_plugins.project.loaders.toml.layout import render
        from gooseneck_plugins.project.loaders.toml.writing import document_of

        return render(document_of(self._registry, definition)).encode()


toml = declare("loader", "toml", suffixes=[".kjb.toml", ".ktr.toml"])(TomlLoader)
