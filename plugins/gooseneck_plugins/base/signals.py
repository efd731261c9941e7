"""The signals that stop a run."""

import signal
from collections.abc import Callable


def on_stop_signals(handler: Callable[[int, object], None] | signal.Handlers) -> None:
    """SIGINT and SIGHUP stay ignored where a shell or `nohup` has arranged that."""
    signal.signal(signal.SIGTERM, handler)
    for number in filter(None, (signal.SIGINT, getattr(signal, "SIGHUP", None))):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, handler)
