"""Refusing what an inspection or a preview must not do."""

from gooseneck import Effect, Engine, GooseneckError


class ExternalError(GooseneckError):
    """In an inspection or a preview, a node tried something that the engine does not allow."""


def require_allowed(engine: Engine, effect: Effect, action: str) -> None:
    if not engine.allows(effect):
        raise ExternalError(f"{action} is left to a real run")
