"""The run's time zone, for `lib/zone.js`."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from gooseneck_plugins.base.zones import PERIOD, Zone
from gooseneck_plugins.rows.instants import to_millis


def zone_operations(zone: Zone) -> dict[str, Callable[..., Any]]:
    def describe() -> list[Any]:
        ends = [to_millis(zone.resolve(end)) for end in (datetime.min, datetime.max)]
        return [PERIOD, zone.standard if zone.fixed else None, *ends]

    return {"zone": describe, "offsets": zone.offsets_in}
