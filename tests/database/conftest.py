import os
import sqlite3
from contextlib import ExitStack, closing
from uuid import uuid4

import pytest

from . import servers

REQUIRED = os.environ.get("GOOSENECK_REQUIRE_SERVICES") == "1"


class Database:
    """An empty database, with a driver's own connection for setting up and checking."""

    def __init__(self, kit, kind, connection, **fields):
        self.kit, self.kind, self.raw = kit, kind, connection
        self.fields = {"name": "db", "type": kind, **fields}
        self.attributes = {"SUPPORTS_BOOLEAN_DATA_TYPE": "Y"}
        self.serial = {
            "POSTGRESQL": "serial primary key",
            "MYSQL": "int auto_increment primary key",
            "SQLITE": "integer primary key",
        }[kind]

    @property
    def connections(self):
        attributes = [{"code": code, "value": value} for code, value in self.attributes.items()]
        return [{**self.fields, "attributes": attributes}]

    def option(self, name, value):
        self.attributes[f"EXTRA_OPTION_{self.kind}.{name}"] = value

    def sql(self, *statements):
        """The rows of the last one."""
        with closing(self.raw.cursor()) as cursor:
            for statement in statements:
                cursor.execute(statement)
            return [tuple(row) for row in cursor.fetchall()] if cursor.description else []

    def step(self, type_id, settings, rows=None, **options):
        file_settings = {"connections": self.connections}
        settings = {"connection": "db", **settings}
        return self.kit.step(type_id, settings, rows, file_settings=file_settings, **options)

    def entry(self, type_id, settings, rows=(), **options):
        file_settings = {"connections": self.connections}
        settings = {"connection": "db", **settings}
        return self.kit.entry(type_id, settings, rows, file_settings=file_settings, **options)

    def query(self, sql, **options):
        return self.step("TableInput", {"sql": sql}, **options)

    def save(self, name, *nodes, **settings):
        return self.kit.save(name, *nodes, connections=self.connections, **settings)


def _serve(server):
    with ExitStack() as stack:
        try:
            port = stack.enter_context(server)
        except servers.NotInstalledError as missing:
            (pytest.fail if REQUIRED else pytest.skip)(str(missing))
        yield port


@pytest.fixture(scope="session")
def postgres_port():
    yield from _serve(servers.postgres())


@pytest.fixture(scope="session")
def mariadb_port():
    yield from _serve(servers.mariadb())


@pytest.fixture
def postgres(kit, postgres_port):
    import psycopg

    name, login = f"test_{uuid4().hex}", {"host": servers.HOST, "user": "postgres"}
    with psycopg.connect(**login, port=postgres_port, autocommit=True) as admin:
        admin.execute(f"create database {name}")
        with psycopg.connect(**login, port=postgres_port, dbname=name, autocommit=True) as raw:
            yield Database(kit, "POSTGRESQL", raw, **login, port=str(postgres_port), database=name)
        admin.execute(f"drop database {name} (force)")


@pytest.fixture
def mariadb(kit, mariadb_port):
    import pymysql

    name, login = f"test_{uuid4().hex}", {"host": servers.HOST, "user": "root"}
    with pymysql.connect(**login, port=mariadb_port, autocommit=True, ssl_disabled=True) as raw:
        database = Database(kit, "MYSQL", raw, **login, port=str(mariadb_port), database=name)
        database.sql(f"create database {name}", f"use {name}")
        database.option("useSSL", "false")
        yield database


@pytest.fixture
def sqlite(kit):
    path = kit.folder / "test.db"
    with closing(sqlite3.connect(path, isolation_level=None)) as raw:
        yield Database(kit, "SQLITE", raw, database=str(path))


@pytest.fixture(params=["postgres", "mariadb", "sqlite"])
def db(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def items(db):
    db.sql(
        "create table item (id int primary key, name varchar(10), kind varchar(10))",
        "insert into item values (1, 'ash', 'tree'), (2, 'elm', 'tree'), (3, 'rye', null)",
    )
    return db
