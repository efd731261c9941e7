"""What a step hands the scheduler when it suspends."""

import time
from collections.abc import Callable, Generator, Sequence

from gooseneck_plugins.runners.flow.channel import Channel


class Wait:
    """Awaiting this suspends a step until `ready()`. `channels` are those that it starves on."""

    __slots__ = ("channels", "deadline", "ready")

    def __init__(self, ready: Callable[[], bool], channels: Sequence[Channel] = ()) -> None:
        self.ready = ready
        self.channels = channels
        self.deadline: float | None = None

    @classmethod
    def seconds(cls, seconds: float) -> "Wait":
        deadline = time.monotonic() + seconds
        wait = cls(lambda: time.monotonic() >= deadline)
        wait.deadline = deadline
        return wait

    def __await__(self) -> Generator["Wait", None, None]:
        yield self


TURN = Wait(lambda: True)
"""Lets the other steps have their turn."""
NEVER = Wait(lambda: False)
