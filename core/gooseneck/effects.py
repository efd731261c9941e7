"""What running something involves, from the least to the most."""

from typing import Literal, get_args

Effect = Literal["pure", "reads-files", "external", "writes"]
"""Each includes those before it.

pure: uses only its settings, rows and variables, and changes only variables and the log.
reads-files: also reads local files.
external: also reads a database, a network, the clock or chance, or waits.
writes: changes, sends or starts something outside.
"""

EFFECTS: tuple[Effect, ...] = get_args(Effect)


def strongest(*effects: Effect) -> Effect:
    return max(effects, key=EFFECTS.index)
