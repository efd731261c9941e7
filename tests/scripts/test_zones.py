"""A script's dates and numbers go by the run's zone and locale, not by those of the process."""

from datetime import datetime

import pytest

BRAZIL = {"user.timezone": "America/Sao_Paulo", "user.language": "pt", "user.country": "BR"}


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        ("new Date(0).getHours()", "21"),
        ("new Date(0).getTimezoneOffset()", "180"),
        ("new Date(2018, 0, 1).getTime()", "1514772000000"),
        ("new Date(2018, 0, 1).setMonth(6)", "1530414000000"),
        ("new Date('January 1, 2018').getTime()", "1514772000000"),
        ("Date.parse('Jan 1 2018 00:00:00 GMT+0100')", "1514761200000"),
        ("new Date(2018, 0, 1) instanceof Date", "true"),
        ("new Date(NaN).getHours()", "NaN"),
        ("date2str(str2date('2018-11-04', 'yyyy-MM-dd'), 'EEE dd HH z')", "Dom 04 01 BRST"),
        ("date2str(dateAdd(new Date(2018, 10, 3), 'd', 1), 'dd HH')", "04 01"),
        ("date2str(truncDate(new Date(2018, 10, 4, 12), 4), 'dd HH')", "01 00"),
        ("new java.util.Date(0).toLocaleString()", "31/12/1969 21:00:00"),
        ("new java.util.Date(-62135596800000)", "Sun Jan 02 21:00:00 BRT 1"),
        ("getDayNumber(str2date('1582-10-15', 'yyyy-MM-dd'), 'y')", "278"),
        ("getDayNumber(str2date('1582-10-25', 'yyyy-MM-dd'), 'wm')", "3"),
        ("initCap('İSTANBUL')", "İstanbul"),
        ("new java.lang.String('i').toUpperCase(new java.util.Locale('tr'))", "İ"),
        ("num2str(1234.5, '#,##0.00')", "1.234,50"),
        ("str2num('1.500')", "1500"),
        ("java.util.TimeZone.getDefault().getID()", "America/Sao_Paulo"),
        ("java.util.Locale.getDefault()", "pt_BR"),
    ],
)
def test_in_brazil(text_of, expression, text):
    assert text_of(f"'' + ({expression})", variables=BRAZIL) == text


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "America/Sao_Paulo"])
def test_the_ends_of_the_range_are_ordinary(script, zone):
    ends = [datetime(1, 1, 1), datetime(9999, 12, 31, 23, 59, 59)]
    report = script(
        "var same = d, parts = [year(d), d.getDate(), d.getDay(), date2str(d, 'D')].join();",
        [{"d": end} for end in ends],
        {"same": "Date", "parts": "String"},
        variables={"user.timezone": zone},
    )
    assert report.column("same") == ends
    assert report.column("parts") == ["1,1,6,1", "9999,31,5,365"]


def test_in_turkey(text_of):
    calls = "upper('i'), lower('I'), initCap('iI'), 'i'.toLocaleUpperCase(), 'i'.toUpperCase()"
    texts = text_of(f"[{calls}].join(' ')", variables={"user.language": "tr"})
    assert texts == "İ ı İı İ I"  # noqa: RUF001


def test_adding_months_does_not_stop_at_a_time_that_is_skipped(text_of):
    later = "date2str(dateAdd(new Date(2017, 8, 30, 2, 15), 'm', 1), 'dd HH:mm')"
    assert text_of(later, variables={"user.timezone": "Australia/Lord_Howe"}) == "30 02:15"


@pytest.mark.parametrize(
    ("start", "change", "end"),
    [
        (datetime(2021, 1, 31), "d.setMonth(1); d.setDate(1)", datetime(2021, 2, 1)),
        (datetime(2021, 1, 31), "d.setMonth(1); d.getDay(); d.setDate(1)", datetime(2021, 3, 1)),
        (datetime(2018, 11, 4, 12), "d.setHours(0); d.setDate(1)", datetime(2018, 11, 1)),
    ],
)
def test_a_date_field_rolls_over_only_when_it_is_read(script, start, change, end):
    assert script(change, [{"d": start}], variables=BRAZIL).column("d") == [end]


@pytest.mark.parametrize(
    ("change", "day"),
    [
        ("c.set(c.WEEK_OF_YEAR, 1); c.set(c.DAY_OF_WEEK, 2)", "2021-01-04 10"),
        ("c.set(c.DAY_OF_WEEK, 2); c.set(c.WEEK_OF_YEAR, 2)", "2021-01-11 10"),
        ("c.clear(); c.set(c.WEEK_OF_YEAR, 2); c.set(c.YEAR, 2020)", "2020-01-06 00"),
        ("c.set(c.DAY_OF_WEEK, 6); c.set(c.DAY_OF_WEEK_IN_MONTH, -1)", "2021-01-29 10"),
        ("c.set(c.MONTH, 5); c.set(c.DAY_OF_YEAR, 40)", "2021-02-09 10"),
        ("c.set(c.HOUR, 3); c.set(c.AM_PM, c.PM)", "2021-01-01 15"),
    ],
)
def test_a_calendar_goes_by_what_was_set_last(script, change, day):
    start = "var c = java.util.Calendar.getInstance(java.util.Locale.FRANCE); c.setTime(d)"
    text = f"{start}; {change}; var out = date2str(c.getTime(), 'yyyy-MM-dd HH')"
    report = script(text, [{"d": datetime(2021, 1, 1, 10)}], {"out": "String"})
    assert report.column("out") == [day], report.error
