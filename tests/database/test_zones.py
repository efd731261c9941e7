"""Dates are bound and read as Kettle and its JDBC drivers do, in any zone."""

from datetime import UTC, datetime

import pytest

from gooseneck_plugins.rows import Batch, Field, Layout
from gooseneck_plugins.testing.build import node

BERLIN = {"user.timezone": "Europe/Berlin"}
TOKYO_MIDNIGHT = datetime(2024, 2, 29, 15, tzinfo=UTC)
REPEATED = [datetime(2024, 10, 27, hour, 30, tzinfo=UTC) for hour in (0, 1)]
ENDS = [datetime(1, 1, 1, tzinfo=UTC), datetime(9999, 12, 31, 23, 59, 59, tzinfo=UTC)]
FEW_AND_MANY = pytest.mark.parametrize("repeats", [1, 3000])


def store(db, field, moments, variables=BERLIN):
    batch = Batch(Layout([field]), [(moment,) for moment in moments])
    report = db.step("TableOutput", {"table": "t", "commit_size": 0}, batch, variables=variables)
    assert report.success, report.error


@FEW_AND_MANY
@pytest.mark.parametrize(
    ("column", "field", "stored"),
    [
        ("date", Field("d", "Date", time_zone="Asia/Tokyo"), "2024-03-01"),
        ("timestamp", Field("d", "Date", time_zone="Asia/Tokyo"), "2024-03-01 00:00:00"),
        ("timestamp", Field("d", "Timestamp", time_zone="Asia/Tokyo"), "2024-02-29 16:00:00"),
        ("timestamp", Field("d", "Date", precision=1), "2024-02-29 00:00:00"),
        ("text", Field("d", "Date"), "2024-02-29 16:00:00+01"),
    ],
)
def test_postgres_gets_a_date_s_own_clock(postgres, repeats, column, field, stored):
    postgres.sql(f"create table t (d {column})")
    store(postgres, field, [TOKYO_MIDNIGHT] * repeats)
    assert postgres.sql("select distinct d::text from t") == [(stored,)]


@FEW_AND_MANY
@pytest.mark.parametrize("zone", ["Europe/Berlin", "America/Sao_Paulo", "GMT+05:30"])
@pytest.mark.parametrize("moments", [REPEATED, ENDS])
def test_a_timestamptz_keeps_its_instant(postgres, repeats, zone, moments):
    postgres.sql("create table t (d timestamptz)")
    store(postgres, Field("d", "Date"), moments * repeats, {"user.timezone": zone})
    postgres.sql("set timezone = 'UTC'")
    assert postgres.sql("select distinct d from t order by 1") == [(one,) for one in moments]

    read = node("TableInput", connection="db", sql="select d from t")
    file = postgres.save("read.ktr", read, node("RowsToResult"))
    report = postgres.kit.run(file, variables={"user.timezone": zone})
    assert {record["d"] for record in report.result.rows} == set(moments), report.error


@pytest.mark.parametrize(("zone", "hour"), [("Asia/Tokyo", 9), ("GMT-03:00", 21), ("PST", 16)])
def test_the_session_is_in_the_run_s_zone(postgres, zone, hour):
    sql = "select extract(hour from 'epoch'::timestamptz)::int as h"
    assert postgres.query(sql, variables={"user.timezone": zone}).column("h") == [hour]


@pytest.mark.parametrize(("ignored", "day"), [("N", "2024-03-01"), ("Y", "2024-02-29")])
def test_mariadb_gets_a_date_s_own_day(mariadb, ignored, day):
    mariadb.sql("create table t (d datetime)")
    variables = BERLIN | {"KETTLE_COMPATIBILITY_DB_IGNORE_TIMEZONE": ignored}
    store(mariadb, Field("d", "Date", time_zone="Asia/Tokyo"), [TOKYO_MIDNIGHT], variables)
    assert mariadb.sql("select left(d, 10) from t") == [(day,)]


def test_sqlite_gets_the_instant(sqlite):
    sqlite.sql("create table t (d timestamp)")
    store(sqlite, Field("d", "Date", time_zone="Asia/Tokyo"), REPEATED)
    assert sqlite.sql("select d from t") == [(1729989000000,), (1729992600000,)]


def test_a_lookup_asks_for_a_date_s_own_day(postgres):
    postgres.sql("create table t (d date, n int)", "insert into t values ('2024-03-01', 1)")
    field = Field("d", "Date", mask="yyyy-MM-dd", time_zone="Asia/Tokyo")
    keys, values = [{"column": "d", "field": "d"}], [{"column": "n", "type": "Integer"}]
    rows = Batch(Layout([field]), [(TOKYO_MIDNIGHT,)])
    settings = {"table": "t", "keys": keys, "values": values}
    assert postgres.step("DBLookup", settings, rows, variables=BERLIN).column("n") == [1]


@pytest.mark.parametrize(("mask", "day"), [("PASS THROUGH", "2024-03-01"), ("DATE", "2024-02-29")])
def test_the_bulk_loader_s_own_masks_are_in_the_run_s_zone(postgres, mask, day):
    postgres.sql("create table t (d date)")
    field = Field("d", "Date", mask="yyyy-MM-dd", time_zone="Asia/Tokyo")
    settings = {"table": "t", "fields": [{"column": "d", "field": "d", "date_mask": mask}]}
    rows = Batch(Layout([field]), [(TOKYO_MIDNIGHT,)])
    assert postgres.step("PGBulkLoader", settings, rows, variables=BERLIN).success
    assert postgres.sql("select d::text from t") == [(day,)]


def test_mariadb_s_text_has_no_trailing_zeros(mariadb):
    mariadb.sql("create table t (d varchar(40))")
    moments = [datetime(2024, 1, 1, 9, 0, 10, micros, UTC) for micros in (0, 120_000)]
    store(mariadb, Field("d", "Date"), moments)
    assert mariadb.sql("select d from t") == [("2024-01-01 10:00:10",), ("2024-01-01 10:00:10.12",)]


def test_a_day_that_java_s_calendar_lacks_is_ten_days_on(postgres):
    assert postgres.query("select date '1582-10-10' as d").column("d") == [datetime(1582, 10, 20)]


def test_text_has_the_symbols_of_a_german_machine(postgres):
    read = node("TableInput", connection="db", sql="select '1,5'::text as n")
    convert = node("SelectValues", change=[{"name": "n", "type": "Number"}])
    file = postgres.save("read.ktr", read, convert, node("RowsToResult"))
    report = postgres.kit.run(file, variables={"user.language": "de", "user.country": "DE"})
    assert [record["n"] for record in report.result.rows] == [1.5], report.error
