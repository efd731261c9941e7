"""Why the writes of a name did not reach a place that reads it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from gooseneck import Location, Origin
from gooseneck_plugins.inspection.journal import Journal, Reading, Write
from gooseneck_plugins.inspection.showing import where

Kind = Literal["withheld", "together", "removed", "scope", "way", "later", "parameter"]


class Miss(NamedTuple):
    kind: Kind
    origin: Origin
    reason: str


class Misses:
    def __init__(self, journal: Journal) -> None:
        self._writes: dict[str, list[Write]] = defaultdict(list)
        for write in journal.writes:
            self._writes[write.name].append(write)

    def of(self, reading: Reading, position: int) -> list[Miss]:
        """One for each place that writes the name, the likeliest cause first."""
        misses: dict[Location, Miss] = {}
        for miss in self._all(reading, position):
            misses.setdefault(miss.origin.location, miss)
        order = "withheld", "together", "removed", "scope", "way", "later", "parameter"
        return sorted(misses.values(), key=lambda miss: order.index(miss.kind))

    def _all(self, reading: Reading, position: int) -> Iterator[Miss]:
        writes = [
            one for one in self._writes[reading.name] if one.origin.kind in ("node", "mapping")
        ]
        for write in writes:
            if write.text is None and write.after <= position:
                yield Miss("removed", write.origin, "a line with no value removes the variable")
        if reading.withheld:
            value, call = reading.withheld
            reason = f"the call at {where(call)} does not pass all its variables on"
            if not any(one.origin == value.origin and is_together(one, reading) for one in writes):
                yield Miss("withheld", value.origin, reason)
        for write in writes:
            yield _miss(write, reading, position)


def is_together(write: Write, reading: Reading) -> bool:
    """Whether a write comes from another step of the transformation that reads."""
    origin = write.origin
    return (
        origin.kind == "node"
        and origin.calls == reading.calls
        and origin.location.node != reading.location.node
        and write.reached[0].startswith("step ")
    )


def _miss(write: Write, reading: Reading, position: int) -> Miss:
    origin = write.origin
    if origin.kind == "mapping":
        return Miss("parameter", origin, "a parameter is seen only by that child and what it calls")
    if is_together(write, reading):
        reason = "the steps of a transformation start together, each with a copy of the variables"
        return Miss("together", origin, reason)
    if write.after > position:
        return Miss("later", origin, "it runs later")
    if reading.cause:
        return Miss("way", origin, f"it depends on how {where(reading.cause.location)} ends")
    tables = [table for table in write.reached if not table.startswith("step ")]
    return Miss("scope", origin, f"it reaches only {', '.join(tables)}, or is not on the way here")
