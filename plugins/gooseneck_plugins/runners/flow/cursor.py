"""Reading an input that is sorted, one run of equal keys at a time."""

from collections import deque
from collections.abc import Callable
from itertools import groupby

from gooseneck_plugins.rows import Row
from gooseneck_plugins.rows.compare import Key
from gooseneck_plugins.runners.flow.ports import Input


class Groups:
    """Holds one batch and one group at most, so inputs of any size can be merged."""

    def __init__(self, source: Input, key: Callable[[Row], Key]) -> None:
        self._source = source
        self._key = key
        self._ready: deque[tuple[Key, list[Row]]] = deque()

    async def next(self) -> tuple[Key, list[Row]] | None:
        """The next key with all of its rows; None at the end."""
        ready = self._ready
        while len(ready) < 2 and (batch := await self._source.read()):
            for key, rows in groupby(batch.rows, self._key):
                if ready and ready[-1][0] == key:
                    ready[-1][1].extend(rows)
                else:
                    ready.append((key, list(rows)))
        return ready.popleft() if ready else None
