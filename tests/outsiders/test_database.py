"""A type of database that a plugin adds."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from gooseneck.errors import PluginError
from gooseneck_plugins.database.backends.base import Backend
from gooseneck_plugins.database.kind import database
from gooseneck_plugins.testing.build import node

PLUGIN = Path(__file__).parent / "plugins/ledger.py"


def attribute(code, value):
    return [{"code": code, "value": str(value)}]


@pytest.fixture
def books(kit):
    with closing(sqlite3.connect(kit.folder / "north-books.db", isolation_level=None)) as raw:
        raw.execute("create table old (`order` int)")
        raw.execute("create table new (`order` int primary key)")
        raw.execute("insert into old values (41), (42)")
        yield raw


@pytest.fixture
def own(kit):
    options = attribute("EXTRA_OPTION_LEDGER.folder", kit.folder)
    return {"type": "LEDGER", "host": "north", "database": "books", "attributes": options}


def copying(kit, connection):
    read = node("TableInput", connection="db", sql="select * from old")
    write = node("TableOutput", connection="db", table="new", truncate=True)
    return kit.save("copy.ktr", read, write, connections=[{"name": "db", **connection}])


@pytest.mark.parametrize("way", ["type", "generic", "jndi", "override"])
def test_it_is_reached_without_sqlalchemy(kit, gooseneck, monkeypatch, books, own, way):
    monkeypatch.setitem(sys.modules, "sqlalchemy", None)
    url = f"ledger://north/books?folder={kit.folder}"
    kit.write("simple-jndi/jdbc.properties", f"dwh/url=jdbc:{url}")
    if way == "override":
        kit.write("gooseneck.toml", f'[connections.db]\nurl = "{url}"')
    connection = {
        "type": own,
        "generic": {"type": "GENERIC", "attributes": attribute("CUSTOM_URL", f"jdbc:{url}")},
        "jndi": {"type": "GENERIC", "access": "JNDI", "database": "dwh"},
        "override": {"type": "DB2"},
    }[way]
    code, printed = gooseneck("run", copying(kit, connection), "--plugin", PLUGIN)
    assert code == 0, printed
    assert books.execute("select * from new").fetchall() == [(41,), (42,)]


@pytest.mark.parametrize("command", ["validate", "explain", "audit"])
def test_it_is_inspected_without_connecting(kit, gooseneck, own, command):
    code, printed = gooseneck(command, copying(kit, own), "--plugin", PLUGIN)
    assert (code, "LEDGER" in printed) == (0, False)
    assert not list(kit.folder.glob("*.db"))


def test_without_the_plugin_its_type_is_refused(kit, gooseneck, own):
    assert "the type LEDGER is not supported" in gooseneck("validate", copying(kit, own))[1]


def test_it_is_previewed(kit, gooseneck, books, own):
    code, printed = gooseneck("preview", copying(kit, own), "TableOutput", "--plugin", PLUGIN)
    assert (code, "42" in printed) == (0, True)
    assert books.execute("select * from new").fetchall() == []


def test_a_refused_row_is_told_from_a_lost_connection(kit, books, own):
    kit.plugins.append(PLUGIN)
    kit.step(
        "TableOutput",
        {"connection": "db", "table": "new"},
        [{"order": 1}, {"order": 1}, {"order": 2}],
        error_hop=True,
        file_settings={"connections": [{"name": "db", **own}]},
    )
    assert books.execute("select * from new").fetchall() == [(1,), (2,)]


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"qoute": "`"}, "did you mean quote="),
        ({"located": "files"}, "did you mean 'file'"),
        ({"syntax": ["backtick"]}, "did you mean 'backticks'"),
        ({"jdbc": "acme"}, "jdbc must be a list"),
        ({}, "must define `connect`"),
    ],
)
def test_mistakes_stop_the_start(keywords, message):
    with pytest.raises(PluginError, match=message):
        database("ACME", **keywords)(Backend)


def test_built_in_types_are_checked_without_their_drivers(kit):
    file = copying(kit, {"type": "POSTGRESQL"})
    code = (
        "import sys; from gooseneck_plugins.commands.main import run_command;"
        f"sys.exit(run_command(['validate', {str(file)!r}]) or 'psycopg' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0
