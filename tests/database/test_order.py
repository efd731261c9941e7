"""Truncations and commits come in Kettle's order."""

import pytest

from gooseneck_plugins.testing.build import node

OLD = [1, 2, 3]


def read(name, *ids):
    sql = (
        " union all ".join(f"select {id_} as id" for id_ in ids)
        or "select id from item where 1 = 0"
    )
    return node("TableInput", name, connection="db", sql=sql)


def load(name, table="item", **settings):
    return node("TableOutput", name, connection="db", table=table, **settings)


def ids(db, table="item"):
    return [id_ for (id_,) in db.sql(f"select id from {table} order by id")]


@pytest.mark.parametrize("own", [(), (7,)])
@pytest.mark.parametrize("order", [1, -1])
def test_a_truncation_does_not_wipe_another_steps_rows(items, own, order):
    steps = (
        read("a", 8, 9),
        load("adds", commit_size=1),
        read("b", *own),
        load("wipes", truncate=True),
    )
    file = items.save("t.ktr", *steps[::order], hops=[("a", "adds"), ("b", "wipes")])
    assert items.kit.run(file).success
    assert ids(items) == [*own, 8, 9]


def test_a_step_that_is_made_to_wait_truncates_afterwards(items):
    block = node("BlockUntilStepsFinish", "block", steps=[{"name": "adds"}])
    again = node(
        "TableInput",
        "again",
        connection="db",
        sql="select id + ? as id from item",
        parameters_from="block",
    )
    steps = read("a", 8), load("adds"), read("b", 10), block, again, load("wipes", truncate=True)
    hops = [("a", "adds"), ("b", "block"), ("block", "again"), ("again", "wipes")]
    assert items.kit.run(items.save("t.ktr", *steps, hops=hops)).errors == []
    assert ids(items) == [11, 12, 13, 18]


def test_a_script_beside_a_load_is_not_wiped(items):
    script = node(
        "ExecSQL", "script", connection="db", each_row=True, sql="insert into item (id) values (9)"
    )
    steps = (
        read("a", 7),
        load("wipes", truncate=True),
        node("Delay", timeout=1, unit="milliseconds"),
        script,
    )
    hops = [("a", "wipes"), ("a", "Delay"), ("Delay", "script")]
    steps[0].options["distribute"] = False
    assert items.kit.run(items.save("t.ktr", *steps, hops=hops)).errors == []
    assert ids(items) == [7, 9]


def failing_after(count):
    return node("Abort", threshold=count - 1)


def test_rows_are_committed_when_another_step_fails(items):
    file = items.save("t.ktr", read("a", 7, 8, 9), failing_after(2), load("adds"))
    assert not items.kit.run(file).success
    assert ids(items) == [*OLD, 7, 8]


def refusing(db, *before, threshold=0, **settings):
    """Loads 7 to 12, and in the second place a row that is there already."""
    steps = read("a", 7, 1, 8, 9, 10, 11, 12), *before, load("adds", **settings)
    abort, hops = node("Abort", threshold=threshold), [{"source": "adds", "target": "Abort"}]
    return db.kit.run(db.save("t.ktr", *steps, abort, error_hops=hops))


@pytest.mark.parametrize("commit_size", [0, 1, 3, 1000])
def test_an_abort_behind_the_error_hop_stops_the_load_at_once(items, commit_size):
    assert "Aborting" in refusing(items, commit_size=commit_size).error
    assert ids(items) == [*OLD, 7]


def test_a_load_goes_on_below_the_aborts_threshold(items):
    assert refusing(items, commit_size=0, threshold=1).success
    assert ids(items) == [*OLD, *range(7, 13)]


@pytest.mark.parametrize("commit_size", [0, 3])
def test_an_abort_drops_no_row_that_an_earlier_step_may_have_deleted(items, commit_size):
    keys = [
        {"column": "id", "field": "id", "comparator": "<"},
        {"column": "id", "field": "id", "comparator": ">"},
    ]
    delete = node("Delete", connection="db", table="item", keys=keys, commit_size=100)
    assert "Aborting" in refusing(items, delete, commit_size=commit_size).error
    assert ids(items) == [*OLD, *range(7, 13)]


@pytest.mark.parametrize("transactional", [False, True])
def test_a_table_that_is_not_yet_emptied_keeps_its_rows(items, transactional):
    steps = read("a", 7, 8, 9), failing_after(2), load("wipes", truncate=True)
    assert not items.kit.run(items.save("t.ktr", *steps, unique_connections=transactional)).success
    assert ids(items) == OLD


@pytest.mark.parametrize(("type_", "key"), [("MARIADB", 1), ("MYSQL", 2), ("GENERIC", 2)])
def test_only_mariadb_starts_its_keys_anew(mariadb, type_, key):
    mariadb.fields["type"] = type_
    mariadb.attributes["CUSTOM_URL"] = "jdbc:mariadb://{host}:{port}/{database}".format(
        **mariadb.fields
    )
    mariadb.sql(f"create table t (id {mariadb.serial}, s text)", "insert into t (s) values ('a')")
    assert mariadb.step("TableOutput", {"table": "t", "truncate": True}, [{"s": "b"}]).success
    assert mariadb.sql("select * from t") == [(key, "b")]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("delay", [0, 100])
def test_a_deletion_waits_for_no_load_beside_it(items, order, delay):
    copying = node("Dummy", "copy", {"distribute": False})
    keys = [{"column": "id", "field": "id", "comparator": "="}]
    delete = node("Delete", connection="db", table="item", keys=keys, commit_size=1)
    branches = [("copy", "Delete"), ("copy", "Delay")][::order]
    steps = (
        read("a", 7),
        copying,
        *[delete, node("Delay", timeout=delay, unit="milliseconds")][::order],
    )
    hops = [("a", "copy"), *branches, ("Delay", "adds")]
    report = items.kit.run(items.save("t.ktr", *steps, load("adds"), hops=hops))
    assert (report.error, ids(items)) == ("", [*OLD, 7])
