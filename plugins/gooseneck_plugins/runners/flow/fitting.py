"""Holding a plugin's values to their fields' types, which later steps trust."""

from collections.abc import Callable
from datetime import datetime
from decimal import Decimal
from typing import Any

from gooseneck import GooseneckError
from gooseneck_plugins.rows import Batch, Field, Layout, Row
from gooseneck_plugins.rows.instants import Timestamp

HELD_AS: dict[str, type] = {
    "String": str,
    "Integer": int,
    "Number": float,
    "BigNumber": Decimal,
    "Date": datetime,
    "Timestamp": Timestamp,
    "Boolean": bool,
    "Binary": bytes,
}
_WIDENED: dict[tuple[type, str], Callable[[Any], Any]] = {
    (int, "Number"): float,
    (int, "BigNumber"): Decimal,
    (datetime, "Timestamp"): Timestamp.of,
}


class Fitter:
    """Checks rows of one layout, and widens whole numbers where a field has decimals."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._fitting: set[tuple[type, ...]] = set()

    def fitted(self, values: Row) -> Row:
        if tuple(map(type, values)) in self._fitting:
            return values
        if len(values) != len(self._layout):
            raise GooseneckError(f"a row has {len(values)} values for {len(self._layout)} fields")
        values = tuple(map(_fitted, self._layout, values))
        if len(self._fitting) < 1000:
            self._fitting.add(tuple(map(type, values)))
        return values


def fitted_batch(batch: Batch) -> Batch:
    if batch.is_columnar or not len(batch):
        return batch
    if not isinstance(first := batch.rows[0], tuple | list):
        raise GooseneckError(f"a row must be a tuple of values, not a {type(first).__name__}")
    return Batch(batch.layout, list(map(Fitter(batch.layout).fitted, batch.rows)))


def _fitted(field: Field, value: Any) -> Any:
    is_flag = isinstance(value, bool) and field.type == "Integer"
    if value is None or (isinstance(value, HELD_AS.get(field.type, object)) and not is_flag):
        return value
    if widen := _WIDENED.get((type(value), field.type)):
        return widen(value)
    raise GooseneckError(
        f"field {field.name!r} is {field.type}, so it takes {HELD_AS[field.type].__name__},"
        f" not {type(value).__name__}; declare it with another type"
    )
