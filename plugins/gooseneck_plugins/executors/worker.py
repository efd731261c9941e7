"""A worker process. It lives for as long as its input is open, so it never outlives the run."""

import gc
import os
import pickle
import sys
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread
from typing import Any, BinaryIO

from gooseneck_plugins.base.signals import on_stop_signals
from gooseneck_plugins.loops import worker_engine

STOP_SECONDS = 1.5


def serve() -> None:
    """Answer the pickled calls on standard input until it closes."""
    requests, replies = _claim_pipes()
    # Dying of a signal to the whole process group would leave the row's programs running.
    on_stop_signals(lambda *_: worker_engine.stop_all())
    gc.set_threshold(100_000, 20, 20)
    queue: SimpleQueue[Any] = SimpleQueue()
    worker = Thread(target=_work, args=(queue, replies), daemon=True)
    worker.start()
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            queue.put(pickle.load(requests))
    worker_engine.stop_all()
    queue.put(None)
    worker.join(STOP_SECONDS)
    worker_engine.close_all()
    gc.freeze()


def _work(queue: SimpleQueue[Any], replies: BinaryIO) -> None:
    for function, arguments in iter(queue.get, None):
        try:
            reply = pickle.dumps((function(*arguments), None))
        except Exception as error:
            reply = pickle.dumps((None, error))
        except BaseException:
            os._exit(1)
        with suppress(BrokenPipeError):
            replies.write(reply)
            replies.flush()


def _claim_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Move the pipes off standard input and output, which plugins and programs may use."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(sys.stderr.fileno(), 1)
    return requests, replies


if __name__ == "__main__":
    serve()
