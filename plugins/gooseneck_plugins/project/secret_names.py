"""Learning which variables are secret from the settings that name them."""

import re
from contextlib import suppress

from gooseneck import Definition, Engine, Space
from gooseneck.substitution import SubstitutionError, references, substitute
from gooseneck_plugins.settings.shape import shape_of

_WHOLE = re.compile(r"\s*(Encrypted )?(\$\{[^}]+\}|%%[^%]+%%)\s*")


def learn_secret_names(engine: Engine, definition: Definition, *, parts_too: bool = False) -> None:
    """So that `${CRM_PW}` is hidden from when it is set, not only once a connection has used it.

    In `${ENV}_pw` the variable is only a part, and hiding it would garble a whole log.
    """
    find = engine.registry.find
    parts = [(find("file", definition.kind), definition.settings)]
    parts += [(find(node.kind, node.type), node.settings) for node in definition.nodes]
    for component, settings in parts:
        if component and shape_of(component).has_secrets:
            for _, shape, value, *_ in shape_of(component).walk(settings):
                if (
                    shape.note("secret")
                    and isinstance(value, str)
                    and (parts_too or _WHOLE.fullmatch(value))
                ):
                    engine.secrets.names.update(references(value))


def hide_values(engine: Engine, space: Space) -> None:
    """Those that such variables had before their names were learnt."""
    for name in filter(space.values.__contains__, list(engine.secrets.names)):
        engine.secrets.add(text := space.values[name].text)
        with suppress(SubstitutionError):
            engine.secrets.add(substitute(text, space.text))
