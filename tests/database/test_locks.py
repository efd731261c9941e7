"""One thread runs all the steps, so a step that waited for another's lock would wait for ever."""

import pytest

from gooseneck_plugins.testing.build import node

MANY = 25_000


@pytest.fixture
def big(db):
    """More rows than one batch. A wait for a lock fails, instead of hanging the tests."""
    db.attributes["SQL_CONNECT"] = {
        "POSTGRESQL": "set lock_timeout = '5s'",
        "MYSQL": "set lock_wait_timeout = 5, innodb_lock_wait_timeout = 5",
        "SQLITE": "pragma busy_timeout = 5000",
    }[db.kind]
    values = ", ".join(f"({n}, 0)" for n in range(MANY))
    db.sql("create table t (id int primary key, n int)", f"insert into t values {values}")
    return db


def read(sql):
    return node("TableInput", connection="db", sql=sql)


def update(name, field, **more):
    keys, values = [{"column": "id", "field": "id"}], [{"column": "n", "field": field}]
    return node("Update", name, connection="db", table="t", keys=keys, values=values, **more)


def test_a_table_is_reloaded_from_itself(big):
    write = node("TableOutput", connection="db", table="t", truncate=True)
    assert big.kit.run(big.save("t.ktr", read("select id, 1 as n from t"), write)).success
    assert big.sql("select count(*), min(n) from t") == [(MANY, 1)]


@pytest.mark.parametrize("transactional", [False, True])
def test_two_steps_update_the_same_rows(big, transactional):
    steps = update("first", "a", commit_size=70), update("second", "b", commit_size=10**6)
    source = read("select id, 1 as a, 2 as b from t where id < 300")
    assert big.kit.run(big.save("t.ktr", source, *steps, unique_connections=transactional)).success
    assert big.sql("select count(*) from t where n = 2") == [(300,)]


@pytest.mark.parametrize("transactional", [False, True])
def test_a_child_writes_what_its_caller_reads_and_writes(big, transactional):
    big.sql("create table copied (id int primary key)")
    script = "update t set n = n + 1; delete from copied where id = 0"
    child = big.save("child.kjb", node("SQL", connection="db", sql=script))
    write = node("TableOutput", connection="db", table="copied", commit_size=7000)
    call = node("JobExecutor", filename=str(child), group_size=10_000)
    steps = read("select id from t order by id"), write, call
    assert big.kit.run(big.save("t.ktr", *steps, unique_connections=transactional)).errors == []
    assert big.sql("select min(n), (select count(*) from copied) from t") == [(3, MANY - 1)]


def test_a_transactional_transformation_undoes_everything(items):
    wipe = node("ExecSQL", connection="db", sql="delete from item where id = 1")
    write = node("TableOutput", connection="db", table="item", commit_size=1)
    steps = wipe, read("select 7 as id union all select 2"), write
    file = items.save(
        "t.ktr", *steps, hops=[("TableInput", "TableOutput")], unique_connections=True
    )
    assert not items.kit.run(file).success
    assert items.sql("select id from item order by id") == [(1,), (2,), (3,)]


@pytest.mark.parametrize("transactional", [False, True])
def test_a_stream_that_is_cut_short_gives_up_its_locks(big, transactional):
    steps = read("select * from t"), node("Abort", message="enough")
    report = big.kit.run(big.save("t.ktr", *steps, unique_connections=transactional))
    assert "connection" not in report.error
    assert big.entry("TRUNCATE_TABLES", {"tables": [{"name": "t"}]}).success
