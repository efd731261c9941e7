"""Registers the built-in components by their schema files, importing none of them."""

from collections.abc import Iterable
from pathlib import Path

import gooseneck_schemas
from gooseneck import Component, hookimpl
from gooseneck_plugins.settings.components import catalog

SCHEMAS = Path(gooseneck_schemas.__file__).parent


@hookimpl
def gooseneck_components() -> Iterable[Component]:
    return catalog(SCHEMAS)
