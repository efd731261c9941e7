"""Functions of dates and times."""

from datetime import datetime, timedelta

from gooseneck import Context
from gooseneck_plugins.expressions.formula.functions import function
from gooseneck_plugins.expressions.formula.values import FormulaError, to_date
from gooseneck_plugins.expressions.jdk import dates
from gooseneck_plugins.rows import calendars
from gooseneck_plugins.rows.calendars import months_later, number_of, rolled
from gooseneck_plugins.rows.instants import clock, local


@function
def now(context: Context) -> datetime:
    return dates.now(context)


@function
def today(context: Context) -> datetime:
    return datevalue(now(context))


@function
def yesterday(context: Context) -> datetime:
    return datevalue(clock(now(context)) - timedelta(1))


@function
def date(year: int, month: int, day: int) -> datetime:
    return local(rolled(year, month - 1, day))


@function
def time(hours: int, minutes: int, seconds: int) -> datetime:
    since_midnight = (3600 * hours + 60 * minutes + seconds) % 86_400
    return local(clock(to_date(0)) + timedelta(seconds=since_midnight))


@function
def datevalue(moment: datetime) -> datetime:
    return local(datetime(moment.year, moment.month, moment.day))


@function
def datetimevalue(moment: datetime) -> datetime:
    return moment


@function
def timevalue(moment: datetime) -> datetime:
    return time(moment.hour, moment.minute, moment.second)


@function
def year(moment: datetime) -> int:
    return moment.year


@function
def month(moment: datetime) -> int:
    return moment.month


@function
def day(moment: datetime) -> int:
    return moment.day


@function
def hour(moment: datetime) -> int:
    return moment.hour


@function
def minute(moment: datetime) -> int:
    return moment.minute


@function
def second(moment: datetime) -> int:
    return moment.second


@function
def weekday(moment: datetime, kind: int = 1) -> int:
    """Kind 1 counts from Sunday as 1, 2 from Monday as 1, and 3 from Monday as 0."""
    if kind not in (1, 2, 3):
        raise FormulaError(f"there is no kind {kind} of weekday")
    since_monday = calendars.weekday(moment)
    return ((since_monday + 1) % 7 + 1, since_monday + 1, since_monday)[kind - 1]


@function
def days(start: datetime, end: datetime) -> int:
    return number_of(end) - number_of(start)


@function
def datedif(start: datetime, end: datetime, unit: str) -> int:
    """Whole days, months or years; or, as in "md", what is left of the second beside the first."""
    if end < start:
        return -datedif(end, start, unit)
    months = 12 * (end.year - start.year) + end.month - start.month - (end.day < start.day)
    match unit.lower():
        case "d":
            return days(start, end)
        case "m":
            return months
        case "y":
            return months // 12
        case "ym":
            return months % 12
        case "md":
            return days(months_later(start, months), end)
        case "yd":
            return days(months_later(start, months - months % 12), end)
    raise FormulaError(f"the unit {unit!r} is none of d, m, y, md, ym and yd")
