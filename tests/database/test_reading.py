from datetime import datetime
from decimal import Decimal

import pytest

from gooseneck_plugins.rows import Batch, Field, Layout

ID = [{"column": "id", "field": "id"}]
NAME = [{"column": "name", "default": "?"}]


def test_table_input_leaves_marks_in_strings_and_comments_alone(items):
    sql = "select name, '50%? :x' as note -- why?\nfrom item where id between ? and ? order by id;"
    settings = {"sql": sql, "parameters_from": "input"}
    report = items.step("TableInput", settings, [{"n": 2}, {"n": 3}])
    assert report.rows == [{"name": name, "note": "50%? :x"} for name in ("elm", "rye")]


def test_table_input_for_each_row_with_a_limit(items):
    sql = "select id from item where id >= ? order by id"
    settings = {"sql": sql, "parameters_from": "input", "each_row": True, "limit": 2}
    assert items.step("TableInput", settings, [{"n": 1}, {"n": 3}]).column("id") == [1, 2, 3]


def test_an_empty_result_has_its_fields(items):
    layout = items.query("select id, name from item where id < 0").layout
    assert [field[:3] for field in layout] == [("id", "Integer", 9), ("name", "String", 10)]


def test_a_bad_query_names_the_cause(db):
    assert "nowhere" in db.query("select * from nowhere").error


@pytest.mark.utc
def test_postgresql_types(postgres):
    postgres.attributes["SUPPORTS_TIMESTAMP_DATA_TYPE"] = "Y"
    report = postgres.query("""select 1.5::numeric(5,2) a, 1.50 b, array[1,2] c, '{"k": 1}'::json d,
        timestamptz '2024-01-01 12:00:00.123456+02' e, date 'infinity' f, time '01:02' g""")
    assert list(report.rows[0].values()) == [
        *(1.5, Decimal("1.50"), "{1,2}", '{"k": 1}'),
        datetime(2024, 1, 1, 10, 0, 0, 123456),
        datetime(9999, 12, 31, 23, 59, 59, 999000),
        datetime(1970, 1, 1, 1, 2),
    ]


def test_a_large_result_has_the_values_of_a_small_one(postgres):
    postgres.attributes["SUPPORTS_TIMESTAMP_DATA_TYPE"] = "Y"
    sql = r"""select n, n::numeric(9,0) a, (n / 3.0)::numeric(9,2) b, n / 7.0 c, n / 3.0::float8 d,
        (array['', null, E'a,"b"\n', '\N', E'\r'])[n % 5 + 1] e, n % 2 = 0 f, '\x00ff'::bytea g,
        date '2000-01-01' + n h, timestamp '2000-01-01' + n * interval '1.0001 s' i,
        timestamptz '2000-01-01' + n * interval '1 h' j, 'NaN'::float8::text k, 0.1::float4 l,
        case when n % 5000 = 2 and n > 15000 then timestamp 'infinity' end m, time '01:02' o,
        timestamp '2000-01-01' + n * interval '1 s' p
        from generate_series(1, 25000) n"""
    large = postgres.query(sql).rows
    assert len(large) == 25000
    for first in (0, 12000, 20000):
        small = postgres.query(f"{sql} offset {first} limit 20").rows
        assert repr(large[first : first + 20]) == repr(small)


def test_a_query_that_fails_late_fails_the_step(postgres):
    report = postgres.query("select 1 / (25000 - n) from generate_series(1, 30000) n")
    assert "division by zero" in report.error


def test_mysql_types(mariadb):
    mariadb.sql(
        "create table t (a tinyint(1), b bigint unsigned, c decimal(5,2), d varbinary(3), e text,"
        " f time, g year, h bit(1))",
        "insert into t values (1, 18446744073709551615, 1.5, 'x', 'é', '01:02', 2024, 0)",
    )
    assert list(mariadb.query("select * from t").rows[0].values()) == [
        *(True, Decimal(2**64 - 1), 1.5, b"x", "é"),
        *(datetime(1970, 1, 1, 1, 2), datetime(2024, 1, 1), False),
    ]


@pytest.mark.utc
def test_mysql_zero_dates_and_server_zone(mariadb):
    mariadb.sql("create table t (d datetime)", "insert into t values (0), ('2024-01-01 12:00')")
    assert "zeroDateTimeBehavior" in mariadb.query("select * from t").error
    mariadb.option("zeroDateTimeBehavior", "convertToNull")
    mariadb.option("serverTimezone", "Asia/Tokyo")
    assert mariadb.query("select * from t").column("d") == [None, datetime(2024, 1, 1, 3)]


@pytest.mark.parametrize("cache", [{}, {"cache": True}, {"cache": True, "load_all": True}])
def test_lookup(items, cache):
    settings = {"table": "item", "keys": ID, "values": NAME, **cache}
    rows = [{"id": text} for text in ("2", "9", None, "2")]
    assert items.step("DBLookup", settings, rows).column("name") == ["elm", "?", "?", "elm"]


@pytest.mark.parametrize("cache", [{}, {"cache": True, "load_all": True}])
def test_lookup_by_range_takes_the_first_in_order(items, cache):
    keys = [
        {"column": "id", "comparator": "BETWEEN", "field": "a", "second_field": "b"},
        {"column": "kind", "comparator": "IS NOT NULL"},
    ]
    settings = {"table": "item", "keys": keys, "values": NAME, "order_by": "id desc", **cache}
    report = items.step("DBLookup", settings, [{"a": 1, "b": 3}, {"a": 3, "b": 9}])
    assert report.column("name") == ["elm", "?"]


def test_lookup_compares_as_the_database_does(mariadb):
    mariadb.sql("create table t (code varchar(5), name text)", "insert into t values ('É', 'x')")
    settings = {"table": "t", "keys": [{"column": "code", "field": "c"}], "values": NAME}
    assert mariadb.step("DBLookup", settings, [{"c": "e "}, {"c": "f"}]).column("name") == [
        "x",
        "?",
    ]


def test_lookup_sends_bad_keys_and_misses_down_the_error_hop(items):
    settings = {"table": "item", "keys": ID, "values": NAME}
    report = items.step("DBLookup", settings, [{"id": t} for t in ("x", "1", "9")], error_hop=True)
    assert report.column("name") == ["ash"]
    assert [row["id"] for row in report.targets["rejected"]] == ["x", "9"]


def test_lookup_drops_the_time_of_a_date_whose_mask_has_none(postgres):
    postgres.sql("create table t as select timestamp '2024-01-01' d, 'x' as name")
    rows = Batch(Layout([Field("d", "Date", mask="yyyy-MM-dd")]), [(datetime(2024, 1, 1, 5),)])
    settings = {"table": "t", "keys": [{"column": "d", "field": "d"}], "values": NAME}
    assert postgres.step("DBLookup", settings, rows).column("name") == ["x"]


def test_join(items):
    sql = "select name from item where kind = ? order by id"
    settings = {"sql": sql, "parameters": [{"field": "k"}], "outer_join": True}
    report = items.step("DBJoin", settings, [{"k": "none"}, {"k": "tree"}])
    assert report.column("name") == [None, "ash", "elm"]


def test_dynamic_sql_row(items):
    settings = {"sql": "select name from item", "sql_field": "q", "only_on_change": True}
    queries = ["select name from item where id = 2"] * 2 + ["select id from item"]
    report = items.step("DynamicSQLRow", settings, [{"q": q} for q in queries], error_hop=True)
    assert report.column("name") == ["elm", "elm"]
    assert "the template gives (String)" in report.targets["rejected"][0]["error"]


def test_a_name_in_a_field_stays_a_name(items):
    rows = [{"t": name} for name in ("item", "nowhere", "item;select 1", 'item" --', None)]
    report = items.step("TableExists", {"table_field": "t"}, rows)
    assert report.column("result") == [True, False, False, False, False]


@pytest.mark.parametrize("db", ["postgres", "mariadb"], indirect=True)
def test_sequence(db):
    db.sql("create sequence s start with 7")
    settings = {"field": "n", "use_database": True, "sequence": "s"}
    assert db.step("Sequence", settings, [{"a": 0}] * 2).column("n") == [7, 8]
