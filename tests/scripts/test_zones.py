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
