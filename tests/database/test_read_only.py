"""Which queries write, and that a preview's cannot."""

import pytest

from gooseneck import Engine, Options, Origin
from gooseneck_plugins.base.queries import may_write, surely_writes
from gooseneck_plugins.runners.traits import effect_of
from gooseneck_plugins.testing.build import node

PREVIEW = {"max_effect": "external"}


@pytest.mark.parametrize(
    "sql",
    [
        "select 'delete', \"update\", last_update from t -- insert\n;",
        "(SELECT count(*), cast(a as decimal(9, 2)) FROM t WHERE a IN (1, 2))",
        "with recursive n(i) as (values (1)) select sum(i) over (order by i) from n",
    ],
)
def test_plain_queries(sql):
    assert not may_write(sql)


@pytest.mark.parametrize(
    "sql",
    [
        "delete from t returning *",
        "with gone as (delete from t returning *) select * from gone",
        "select 1; truncate t",
        "select 1 exec purge",
        "select * into u from t",
        "select * from t for update",
        "select purge()",
        'select "Purge"(1)',
        "select s.nextval from dual",
        "select '\\'; delete from t --'",
        "select 1 /*! into outfile 'x' */",
    ],
)
def test_queries_that_may_write(sql):
    assert may_write(sql)


def test_an_unknown_function_is_only_a_doubt():
    assert may_write("SELECT typeof(a) FROM t")
    assert not surely_writes("SELECT typeof(a) FROM t (nolock)")
    assert surely_writes("SELECT 1; DELETE FROM t")


@pytest.mark.parametrize(
    ("type_", "settings", "effect"),
    [
        ("TableInput", {"sql": "select '${UNSET}'"}, "external"),
        ("TableInput", {"sql": "select '${UNSET}'", "substitute": True}, "writes"),
        ("TableInput", {"sql": "${VERB} 1", "substitute": True}, "external"),
        ("DBJoin", {"sql": "call p(?)"}, "writes"),
        ("DynamicSQLRow", {"sql": "select 1", "sql_field": "s"}, "writes"),
        ("DimensionLookup", {}, "writes"),
        ("DimensionLookup", {"update": False}, "external"),
    ],
)
def test_effects(type_, settings, effect):
    with Engine(Options()) as engine:
        engine.globals.set("VERB", "select", Origin("test"))
        component = engine.registry.require("step", type_)
        assert effect_of(component, node(type_, **settings), engine.globals) == effect


def test_a_preview_reads_the_same_types(db):
    db.sql("create table t (d date, n float)", "insert into t values ('2024-01-02', 1)")
    assert db.query("select * from t", **PREVIEW).rows == db.query("select * from t").rows != []


@pytest.mark.parametrize("where", ["query", "connecting"])
def test_a_preview_cannot_delete(items, where):
    sql = "delete from item returning id"
    if where == "connecting":
        items.attributes["SQL_CONNECT"], sql = sql, "select 1"
    assert "readonly" in items.query(sql, **PREVIEW).error.lower().replace("-", "").replace(" ", "")
    assert items.sql("select count(*) from item") == [(3,)]


def test_a_connection_cannot_make_itself_writable(items):
    items.attributes["SQL_CONNECT"] = {
        "POSTGRESQL": "set default_transaction_read_only = off",
        "MYSQL": "set session transaction read write",
        "SQLITE": "pragma query_only = 0",
    }[items.kind]
    assert "left to a real run" in items.query("delete from item returning id", **PREVIEW).error


def test_a_preview_cannot_call_a_function_that_writes(postgres):
    postgres.sql("create sequence s")
    assert "read-only" in postgres.query("select nextval('s')", **PREVIEW).error


def test_a_preview_makes_no_database_file(sqlite, kit):
    sqlite.fields["database"] = str(kit.folder / "new.db")
    assert not sqlite.query("select 1", **PREVIEW).success
    assert not (kit.folder / "new.db").exists()


def test_a_database_that_promises_nothing_gets_only_plain_queries(sqlite, kit):
    kit.write("gooseneck.toml", '[connections.db]\nurl = "sqlite+pysqlite:///test.db"')
    sqlite.sql("create table t (n int)", "insert into t values (1)")
    assert "left to a real run" in sqlite.query("delete from t returning n", **PREVIEW).error
    assert sqlite.query("select n from t", **PREVIEW).rows == [{"n": 1}]
