"""PostgreSQL's `infinity` and `-infinity` as Dates.

Each shows as the last or the first moment of the years 1 to 9999. But no zone has its offset,
so it lies beyond every real date, and a real 9999-12-31 is never taken for it.
"""

from datetime import datetime

from gooseneck_plugins.base.zones import fixed_offset
from gooseneck_plugins.database.statements import Convert
from gooseneck_plugins.rows import RowError

_BEYOND = 15 * 3_600_000
INFINITE = {
    "infinity": datetime.max.replace(microsecond=999_000, tzinfo=fixed_offset(-_BEYOND)),
    "-infinity": datetime.min.replace(tzinfo=fixed_offset(_BEYOND)),
}


def infinite_name(moment: datetime) -> str | None:
    if 1 < moment.year < 9999:
        return None
    return next((name for name, end in INFINITE.items() if moment == end), None)


def only_finite(field: str, convert: Convert) -> Convert:
    """For a database that would store an infinite date as a real one."""

    def checked(moment: datetime) -> object:
        if not 1 < moment.year < 9999 and (name := infinite_name(moment)):
            raise RowError(f"field {field!r} is {name}, which this database cannot hold", field)
        return convert(moment)

    return checked
