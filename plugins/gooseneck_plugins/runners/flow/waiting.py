"""What a step hands the scheduler when it suspends."""

from collections.abc import Callable, Generator, Sequence

from gooseneck_plugins.runners.flow.channel import Channel


class Wait:
    """Awaiting this suspends a step until `ready()`. `channels` are those that it starves on."""

    __slots__ = ("channels", "ready")

    def __init__(self, ready: Callable[[], bool], channels: Sequence[Channel] = ()) -> None:
        self.ready = ready
        self.channels = channels

    def __await__(self) -> Generator["Wait", None, None]:
        yield self


TURN = Wait(lambda: True)
"""Lets the other steps have their turn."""
