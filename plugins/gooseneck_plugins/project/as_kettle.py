"""The five defaults that differ from Kettle and have a name, by which a user can undo each."""

import os
from typing import get_args

from gooseneck import Engine
from gooseneck.errors import InvalidError, suggest
from gooseneck_plugins.base.differences import Difference
from gooseneck_plugins.base.differences import way_back as way_back
from gooseneck_plugins.project.config import config_of

VARIABLE = "GOOSENECK_AS_KETTLE"


def as_kettle(engine: Engine, difference: Difference) -> bool:
    """Whether the user wants Kettle's behaviour here."""
    return difference in chosen_differences(engine)


def chosen_differences(engine: Engine) -> frozenset[str]:
    """Those of `gooseneck.toml` and of the environment together."""
    if __name__ not in engine.state:
        known = get_args(Difference)
        names = os.environ.get(VARIABLE, "").replace(",", " ").split()
        for name in names:
            if name not in (*known, "all"):
                advice = suggest(name, known) or f"; choose from all, {', '.join(known)}"
                raise InvalidError(f"{VARIABLE}: unknown name {name!r}{advice}")
        names += config_of(engine).whole.settings.get("as_kettle", ())
        engine.state[__name__] = frozenset(known if "all" in names else names)
    chosen: frozenset[str] = engine.state[__name__]
    return chosen


def gooseneck_configure(engine: Engine) -> None:
    """A misspelt name stops the start, not the first node that asks."""
    chosen_differences(engine)
