"""Binding settings outside any run."""

from collections.abc import Mapping

from gooseneck import Engine, Level, Location, Place, Value
from gooseneck.substitution import substitute


class QuietPlace(Place):
    """Expands as a node would, but raises no event and minds no undefined name."""

    def __init__(self, engine: Engine, variables: Mapping[str, Value]) -> None:
        super().__init__(engine, engine.globals, Location(), "", Level.NOTHING, ())
        self._texts = {name: value.text for name, value in variables.items()}

    def expand(self, text: str, at: Location | None = None, *, required: bool = False) -> str:
        return substitute(text, self._texts.get)
