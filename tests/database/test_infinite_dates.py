"""Dates and times that only PostgreSQL has."""

from datetime import datetime

import pytest

from gooseneck_plugins.database.infinite_dates import INFINITE
from gooseneck_plugins.rows import Batch, Field, Layout
from gooseneck_plugins.testing.build import node

ENDS = "array['infinity', '-infinity', '9999-12-31 23:59:59.999', '0001-01-01']"


@pytest.mark.parametrize("zone", ["UTC", "Pacific/Kiritimati", "America/Los_Angeles"])
@pytest.mark.parametrize("stamps", ["Y", "N"])
@pytest.mark.parametrize(("count", "commit_size"), [(4, 1), (4, 100), (10_000, 10_000)])
def test_infinity_survives_a_copy(postgres, zone, stamps, count, commit_size):
    postgres.attributes["SUPPORTS_TIMESTAMP_DATA_TYPE"] = stamps
    postgres.sql(
        "set timezone = 'UTC'",
        f"""create table s as select t::timestamp a, t::timestamptz b, t::date c from (
            select coalesce(({ENDS})[n], '2020-01-01') t from generate_series(1, {count}) n) q""",
        "create table w (like s)",
    )
    reader = node("TableInput", connection="db", sql="select * from s")
    writer = node("TableOutput", connection="db", table="w", commit_size=str(commit_size))
    file = postgres.save("copy.ktr", reader, writer)
    report = postgres.kit.run(file, variables={"user.timezone": zone})
    assert report.success, report.error
    assert postgres.sql("select s::text from s except all select w::text from w") == []


@pytest.mark.parametrize("other", ["sqlite", "mariadb"])
def test_another_database_refuses_infinity_by_name(request, other):
    db = request.getfixturevalue(other)
    db.sql("create table w (d datetime)")
    rows = Batch(Layout((Field("d", "Date"),)), [(INFINITE["-infinity"],)])
    assert "field 'd' is -infinity" in db.step("TableOutput", {"table": "w"}, rows).error


@pytest.mark.utc
def test_the_end_of_a_day_is_the_next_midnight(postgres):
    rows = postgres.query("select time '24:00' a, timetz '24:00+02' b").rows
    assert rows == [{"a": datetime(1970, 1, 2), "b": datetime(1970, 1, 1, 22)}]


@pytest.mark.parametrize("count", [1, 10_000])
@pytest.mark.parametrize("text", ["0044-03-15 BC", "12000-01-01"])
def test_a_date_out_of_reach_is_named(postgres, text, count):
    error = postgres.query(f"select date '{text}' d from generate_series(1, {count})").error
    assert f"column 'd' cannot be read as Date: '{text}' is not in the years 1 to 9999" in error
