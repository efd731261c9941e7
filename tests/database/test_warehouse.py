from datetime import datetime
from decimal import Decimal

import pytest

DIMENSION = {
    "table": "dim",
    "keys": [{"field": "code", "column": "code"}],
    "key_column": "tk",
    "version_column": "version",
    "date_field": "day",
    "from_column": "since",
    "to_column": "upto",
    "fields": [
        {"field": "town", "column": "town", "change": "Insert"},
        {"field": "name", "column": "name", "change": "Punch through"},
        {"column": "latest", "change": "LastVersion"},
    ],
}


@pytest.mark.parametrize("creation", ["tablemax", "autoinc"])
def test_dimension_keeps_history(db, creation):
    moment = "datetime(3)" if db.kind == "MYSQL" else "timestamp"
    db.sql(
        f"create table dim (tk {db.serial}, version int, since {moment}, upto {moment},"
        " code text, town text, name text, latest boolean)"
    )
    settings = DIMENSION | {"key_creation": creation}
    unknown = int(creation == "autoinc" and db.kind != "POSTGRESQL")
    if db.kind == "MYSQL":
        db.option("sessionVariables", "sql_mode = 'NO_AUTO_VALUE_ON_ZERO'")
    events = [("a", "Rome", "Al", 1), ("b", "Oslo", "Bo", 1), ("a", "Bern", "Alf", 5)]
    rows = [{"code": c, "town": t, "name": n, "day": datetime(2024, 1, d)} for c, t, n, d in events]
    keys = db.step("DimensionLookup", settings, rows).column("tk")
    assert keys == [unknown + 1, unknown + 2, unknown + 3]

    stored = db.query("select version, upto, town, name, latest from dim where code = 'a'").rows
    assert sorted(tuple(row.values()) for row in stored) == [
        (1, datetime(2024, 1, 5), "Rome", "Alf", False),
        (2, datetime(2199, 12, 31, 23, 59, 59, 999000), "Bern", "Alf", True),
    ]
    asked = [
        {"code": code, "day": datetime(2024, 1, day)}
        for code, day in (("a", 4), ("a", 5), ("z", 1))
    ]
    looking = settings | {"update": False, "fields": [{"column": "town"}]}
    found = db.step("DimensionLookup", looking, asked)
    assert found.column("tk") == [keys[0], keys[2], unknown]
    assert found.column("town") == ["Rome", "Bern", None]


def test_combinations(db):
    db.sql("create table junk (tk int, a text, b int)", "insert into junk values (7, 'x', null)")
    keys = [{"field": name, "column": name} for name in "ab"]
    settings = {"table": "junk", "keys": keys, "key_column": "tk", "remove_keys": True}
    rows = [{"a": "y", "b": 1}, {"a": "x"}, {"a": "y", "b": 1}, {"a": None}]
    assert db.step("CombinationLookup", settings, rows).rows == [{"tk": n} for n in (8, 7, 8, 9)]


@pytest.mark.parametrize(
    ("value", "javas"),
    [
        ("polygenelubricants", -(2**31)),
        (-(2**40), -256),
        (1.5, 1073217536),
        (Decimal("-12.50"), -38748),
        (True, 1231),
        (None, 8),
    ],
)
def test_the_hash_is_the_one_that_kettle_stored(sqlite, value, javas):
    sqlite.sql("create table junk (tk int, a, crc int)")
    settings = {"table": "junk", "keys": [{"field": "a", "column": "a"}], "key_column": "tk"}
    sqlite.step(
        "CombinationLookup", settings | {"use_hash": True, "hash_column": "crc"}, [{"a": value}]
    )
    assert sqlite.sql("select crc from junk") == [(javas,)]
