from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gooseneck_plugins.rows.calendars import Weeks

ISO = Weeks(0, 4)


@given(st.dates(date(1584, 1, 1)))
def test_monday_and_four_days_is_the_iso_calendar(day):
    assert (ISO.year(day), ISO.of_year(day)) == day.isocalendar()[:2]
    assert ISO.count_in(day.year) == date(day.year, 12, 28).isocalendar().week


@pytest.mark.parametrize(
    ("day", "week"),
    [(date(2022, 12, 31), 53), (date(2021, 12, 26), 1), (date.max, 1), (date.min, 1)],
)
def test_by_default_the_week_of_1_january_is_the_first(day, week):
    assert Weeks().of_year(day) == week
