"""The names that Java gives time zones, such as `BRT` and `Central European Summer Time`."""

import re
from datetime import datetime
from functools import cache

from gooseneck_plugins.base.zones import (
    Zone,
    fixed_offset,
    offset_in,
    offset_name,
    zone_named,
)
from gooseneck_plugins.rows.compare import fold_case
from gooseneck_plugins.rows.instants import ticks_of
from gooseneck_plugins.rows.locales import LocaleData, data_file, locale_data


def zone_name(moment: datetime, zone: Zone, locale: LocaleData, *, is_long: bool) -> str:
    ticks = ticks_of(moment)
    names = _names_by_zone(locale.name).get(zone.name)
    if names is None:
        return offset_name(zone.offset_at(ticks))
    if is_long and locale.has_own_zone_names:
        raise locale.refusal("long names of time zones")
    return names[2 * is_long + zone.is_daylight(ticks)]


def name_pattern(locale: LocaleData) -> str:
    """A regular expression for any zone's name."""
    longest_first = sorted(_zones_by_name(locale.name), key=len, reverse=True)
    return f"(?i:{'|'.join(map(re.escape, longest_first))})"


def in_named_zone(clock: datetime, text: str, likely: list[Zone], locale: LocaleData) -> datetime:
    """The instant of a clock time with an offset or a name. Several zones may share a name."""
    offset = 0 if text == "Z" else offset_in(text.upper())
    if offset is not None:
        return clock.replace(tzinfo=fixed_offset(offset))
    if not (having := _zones_by_name(locale.name).get(fold_case(text))):
        raise ValueError(text)
    name = next((zone.name for zone in likely if zone.name in having), next(iter(having)))
    zone, is_daylight = zone_named(name), having[name]
    ticks = ticks_of(zone.resolve(clock))
    offset = zone.offset_at(ticks)
    if is_daylight is not None:
        offset += (is_daylight - zone.is_daylight(ticks)) * zone.saving
    return clock.replace(tzinfo=fixed_offset(offset))


@cache
def _names_by_zone(locale: str) -> dict[str, list[str]]:
    """The short names for standard and daylight time, and then the long ones."""
    names: dict[str, list[str]] = {}
    for table in data_file("zone_names.json"), locale_data(locale).zones:
        for joined, zones in table.items():
            own = joined.split("|")
            names |= {zone: own + names.get(zone, [])[len(own) :] for zone in zones.split()}
    return names


@cache
def _zones_by_name(locale: str) -> dict[str, dict[str, bool | None]]:
    """In Java's order of preference, and whether the name says that it is daylight time."""
    zones: dict[str, dict[str, bool | None]] = {}
    for zone, names in _names_by_zone(locale).items():
        for at, name in enumerate(names):
            is_daylight = None if name == names[at ^ 1] else bool(at % 2)
            zones.setdefault(fold_case(name), {}).setdefault(zone, is_daylight)
    return zones
