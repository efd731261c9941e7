"""Functions of dates and times."""

from datetime import datetime

from gooseneck import Context
from gooseneck_plugins.expressions.formula.errors import FormulaError
from gooseneck_plugins.expressions.formula.functions import function
from gooseneck_plugins.expressions.formula.values import DAY_ZERO, Day, Moment, Time
from gooseneck_plugins.expressions.jdk import dates
from gooseneck_plugins.rows import calendars
from gooseneck_plugins.rows.calendars import day_number, day_of_year, days_in, number_of, rolled
from gooseneck_plugins.rows.date_masks import date_mask


@function
def now(context: Context) -> datetime:
    return Moment.of(dates.now(context).replace(microsecond=0))


@function
def today(context: Context) -> datetime:
    return datevalue(now(context))


@function
def yesterday(context: Context) -> datetime:
    moment = now(context)
    return date(moment.year, moment.month, moment.day - 1)


@function
def prevweekday(context: Context, kind: int = 1) -> datetime:
    """The last working day before today. Kind 1 works from Monday, and kind 2 from Sunday."""
    if kind not in (1, 2):
        raise FormulaError(f"there is no kind {kind} of week")
    moment = yesterday(context)
    into_week = (calendars.weekday(moment) + kind - 1) % 7
    return date(moment.year, moment.month, moment.day - max(into_week - 4, 0))


@function
def date(year: int, month: int, day: int) -> datetime:
    return Day.of(rolled(year, month - 1, day))


@function
def monthend(moment: datetime) -> datetime:
    return date(moment.year, moment.month + 1, 0)


@function
def time(context: Context, hours: int, minutes: int, seconds: int) -> datetime:
    """As a date, it is today."""
    day = now(context)
    return Time.of(rolled(day.year, day.month - 1, day.day, hours, minutes, seconds))


@function
def datevalue(moment: datetime) -> datetime:
    return date(moment.year, moment.month, moment.day)


@function
def datetimevalue(moment: datetime) -> datetime:
    return Moment.of(moment)


@function
def timevalue(moment: datetime) -> datetime:
    return Time.of(datetime.combine(calendars.clock_at(DAY_ZERO), moment.time()))


@function
def parsedate(text: str, mask: str, locale: str = "", zone: str = "") -> datetime:
    return Moment.of(date_mask(mask, locale, zone).parse(text))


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
    match unit.lower():
        case "d":
            return days(start, end)
        case "m":
            return _periods(start, end, 1)
        case "y":
            return _periods(start, end, 12)
        case "ym":
            return _periods(start, end, 1) % 12
        case "md":
            return end.day - start.day + (end.day < start.day) * days_in(end.year, end.month)
        case "yd":
            rest = day_of_year(end) - day_of_year(start)
            return rest + (rest < 0) * (day_number(start.year + 1, 1) - day_number(start.year, 1))
    raise FormulaError(f"the unit {unit!r} is none of d, m, y, md, ym and yd")


def _periods(start: datetime, end: datetime, months: int) -> int:
    """Kettle goes a period at a time, so a day that a short month has cut back stays so."""
    first, last = 12 * start.year + start.month - 1, 12 * end.year + end.month - 1
    passed = range(first + months, last + 1, months)
    # Any two years have a February of 28 days.
    day = min([start.day, *(days_in(month // 12, month % 12 + 1) for month in passed[:24])])
    return len(passed) - (last in passed and end.day < day)
