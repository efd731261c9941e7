from datetime import datetime
from decimal import Decimal

import pytest
from hypothesis import HealthCheck, given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from gooseneck_plugins.rows import Batch, Field, Layout
from gooseneck_plugins.testing.build import batch_of

BY_ID = {
    "table": "item",
    "keys": [{"column": "id", "field": "id"}],
    "values": [{"column": "id"}, {"column": "name"}],
}


def named(*pairs):
    return [{"id": id_, "name": name} for id_, name in pairs]


def names(db):
    return dict(db.sql("select id, name from item"))


def columnar(rows):
    batch = batch_of(rows)
    return Batch.of_columns(batch.layout, batch.columns)


@pytest.mark.parametrize("form", [batch_of, columnar])
@pytest.mark.parametrize("commit_size", [1, 100])
def test_values_come_back_as_they_went(db, form, commit_size):
    moment = "datetime(3)" if db.kind == "MYSQL" else "timestamp"
    blob = "bytea" if db.kind == "POSTGRESQL" else "blob"
    db.sql(
        f"create table t (i bigint, n double precision, s text, d {moment}, f boolean, b {blob})"
    )
    filled = (
        2**53 + 1,
        0.1 + 0.2,
        'é,"\\.\n%s?',
        datetime(2024, 2, 29, 1, 2, 3, 4000),
        True,
        b"\0",
    )
    rows = [dict(zip("insdfb", filled, strict=True)), dict.fromkeys("insdfb")]
    sent = form([rows[0], rows[1] | {"s": ""}])
    assert db.step("TableOutput", {"table": "t", "commit_size": commit_size}, sent).success
    assert db.query("select * from t").rows == rows


@pytest.mark.parametrize("form", [batch_of, columnar])
def test_numbers_are_cast_as_parameters_are(postgres, form):
    postgres.sql("create table t (a int, b numeric, c float8, d numeric)")
    rows = [{"a": 2.6, "b": 0.1 + 0.2, "c": float("inf"), "d": Decimal("1E+3")}] * 2
    postgres.step("TableOutput", {"table": "t"}, form(rows))
    assert postgres.sql("select * from t") == [(3, Decimal("0.3"), float("inf"), 1000)] * 2


def test_precision_rounds_and_booleans_are_letters_by_default(db):
    db.attributes.pop("SUPPORTS_BOOLEAN_DATA_TYPE")
    db.sql("create table t (n double precision, f char(1))")
    layout = Layout([Field("n", "Number", 9, 2), Field("f", "Boolean")])
    db.step("TableOutput", {"table": "t"}, Batch(layout, [(2.675, True), (2.665, False)]))
    assert db.sql("select * from t") == [(2.68, "Y"), (2.66, "N")]


def test_a_failure_keeps_earlier_commits_and_says_how_many(items):
    rows = named((4, "a"), (5, "b"), (6, "c"), (1, "again"))
    report = items.step("TableOutput", {"table": "item", "commit_size": 2}, rows)
    assert "2 rows were committed" in report.error
    assert sorted(names(items)) == [1, 2, 3, 4, 5]
    assert report.column("id") == [4, 5]


def test_a_failed_load_does_not_truncate(items):
    items.step("TableOutput", {"table": "item", "truncate": True}, named((7, "a"), (7, "b")))
    assert sorted(names(items)) == [1, 2, 3]


def test_refused_rows_take_the_error_hop(items):
    rows = named((4, "a"), (1, "x"), (5, "b"), (4, "y"), (6, "c"))
    report = items.step("TableOutput", {"table": "item"}, rows, error_hop=True)
    assert report.column("id") == [4, 5, 6]
    assert [row["name"] for row in report.targets["rejected"]] == ["x", "y"]
    assert len(names(items)) == 6


def test_ignored_errors_do_not_lose_other_rows(items):
    settings = {"table": "item", "ignore_errors": True}
    assert items.step("TableOutput", settings, named((4, "a"), (1, "x"))).column("id") == [4, 1]
    assert names(items)[4] == "a"


def test_an_error_hop_uses_up_no_more_serial_numbers_than_rows(postgres):
    postgres.sql("create table t (id serial, n int check (n > 0))")
    postgres.step("TableOutput", {"table": "t"}, [{"n": n} for n in (1, 0, 3)], error_hop=True)
    assert postgres.sql("select * from t") == [(1, 1), (3, 3)]


def test_a_table_that_cannot_roll_back_is_never_written_twice(mariadb):
    mariadb.sql("create table t (n int check (n > 0)) engine = MyISAM")
    mariadb.step("TableOutput", {"table": "t"}, [{"n": n} for n in (1, 2, 0, 3)], error_hop=True)
    assert mariadb.sql("select * from t") == [(1,), (2,), (3,)]


def test_a_server_lost_mid_load_fails_the_run_despite_the_error_hop(postgres):
    postgres.sql("create table t (n int check (n <> 3 or pg_terminate_backend(pg_backend_pid())))")
    rows = [{"n": n} for n in range(1, 7)]
    report = postgres.step("TableOutput", {"table": "t", "commit_size": 2}, rows, error_hop=True)
    assert "connection 'db'" in report.error
    assert "2 rows were committed" in report.error
    assert postgres.sql("select * from t") == [(1,), (2,)]


def test_generated_keys(db):
    db.sql(f"create table t (name text, id {db.serial})")
    settings = {"table": "t", "return_key": True, "key_field": "id"}
    assert db.step("TableOutput", settings, [{"name": "a"}] * 2).column("id") == [1, 2]


def test_tables_by_month_and_by_field(db):
    db.sql("create table t_202401 (n int)", "create table t_202402 (n int)")
    rows = [{"n": n, "d": datetime(2024, n, 1)} for n in (1, 2, 1)]
    only_n = {"specify_fields": True, "fields": [{"column": "n", "field": "n"}]}
    db.step(
        "TableOutput", {"table": "t", "partitioned": True, "partition_field": "d", **only_n}, rows
    )
    by_field = {"table_in_field": True, "table_field": "t", "store_table_field": False}
    db.step("TableOutput", by_field, [{"t": "t_202402", "n": 9}])
    assert db.sql("select * from t_202401") == [(1,), (1,)]
    assert db.sql("select * from t_202402") == [(2,), (9,)]


def test_bulk_loader(postgres):
    postgres.sql("create table t (s text not null, d timestamp, f boolean)")
    postgres.sql("insert into t values ('old')")
    fields = [{"column": "s"}, {"column": "d", "date_mask": "DATE"}, {"column": "f"}]
    settings = {"table": "t", "action": "TRUNCATE", "fields": fields}
    rows = [{"s": "", "d": datetime(2024, 1, 2, 3), "f": True}, {"s": 'a;"b'}]
    assert not postgres.step("PGBulkLoader", settings, [*rows, {"s": None}]).success
    assert postgres.sql("select s from t") == [("old",)]
    postgres.step("PGBulkLoader", settings, rows)
    assert postgres.sql("select * from t") == [
        ("", datetime(2024, 1, 2), True),
        ('a;"b', None, None),
    ]


def test_insert_update_sees_its_own_earlier_rows(items):
    rows = named((1, "ash"), (2, "ELM"), (4, "fig"), (3, "RYE"), (4, "FIG"))
    assert items.step("InsertUpdate", BY_ID, rows).rows == rows
    assert names(items) == {1: "ash", 2: "ELM", 3: "RYE", 4: "FIG"}


def test_insert_update_keeps_the_order_that_a_unique_column_needs(items):
    items.sql("create unique index unique_name on item (name)")
    assert items.step("InsertUpdate", BY_ID, named((1, "oak"), (4, "ash"))).success
    assert names(items) == {1: "oak", 2: "elm", 3: "rye", 4: "ash"}


def test_keys_that_only_the_database_finds_equal(mariadb):
    mariadb.sql("create table item (id varchar(5), name text)")
    mariadb.step("InsertUpdate", BY_ID, named(("e", "1"), ("E ", "2"), ("x", "3"), ("é", "4")))
    assert names(mariadb) == {"é": "4", "x": "3"}


def test_update_refuses_or_flags_missing_keys(items):
    rows = named((1, "oak"), (9, "x"), (2, "fir"))
    assert "no row with id 9" in items.step("Update", BY_ID, rows).error
    assert names(items)[1] == "ash"
    report = items.step("Update", BY_ID, rows, error_hop=True)
    assert [row["id"] for row in report.targets["rejected"]] == [9]
    assert names(items) == {1: "oak", 2: "fir", 3: "rye"}
    flagged = BY_ID | {"ignore_missing": True, "found_field": "found"}
    assert items.step("Update", flagged, rows).column("found") == [True, False, True]


def test_delete_with_null_keys(items):
    keys = [{"column": "kind", "comparator": "= ~NULL", "field": "k"}]
    items.step("Delete", {"table": "item", "keys": keys}, [{"k": None}, {"k": "x"}])
    assert sorted(names(items)) == [1, 2]


def test_synchronize(items):
    flags = {"flag_field": "f", "insert_flag": "n", "update_flag": "c", "delete_flag": "d"}
    pairs = named((1, "x"), (2, "fir"), (3, ""), (4, "fig"))
    rows = [row | {"f": flag} for row, flag in zip(pairs, "icdn", strict=True)]
    assert items.step("SynchronizeAfterMerge", BY_ID | flags | {"look_up": True}, rows).success
    assert names(items) == {1: "ash", 2: "fir", 4: "fig"}


@pytest.mark.parametrize("type_", ["varchar(3)", "char(3)", "short"])
def test_text_that_is_too_long_is_refused_and_not_cut(postgres, type_):
    postgres.sql("create domain short as varchar(3)", f"create table t (s {type_})")
    rows = [{"s": "abcdef"}, {"s": "abc"}]
    assert postgres.step("TableOutput", {"table": "t"}, rows, error_hop=True).rows == rows[1:]


def test_a_misspelt_key_deletes_nothing(items):
    keys = [{"column": "names", "comparator": "<>", "field": "k"}]
    report = items.step("Delete", {"table": "item", "keys": keys}, [{"k": "x"}])
    assert "did you mean 'name'" in report.error
    assert len(names(items)) == 3


@pytest.mark.parametrize("db", ["postgres", "sqlite"], indirect=True)
@hypothesis_settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    pairs=st.lists(st.tuples(st.none() | st.integers(1, 5), st.sampled_from("abcd")), min_size=1)
)
def test_rows_written_together_end_as_they_do_one_by_one(db, pairs):
    def outcome(commit_size):
        db.sql("drop table if exists item", "create table item (id int not null, name text unique)")
        db.sql("insert into item values (1, 'a'), (2, 'b')")
        rows = Batch(Layout([Field("id", "Integer"), Field("name")]), pairs)
        report = db.step("InsertUpdate", BY_ID | {"commit_size": commit_size}, rows, error_hop=True)
        return report.rows, names(db)

    assert outcome(100) == outcome(1)
