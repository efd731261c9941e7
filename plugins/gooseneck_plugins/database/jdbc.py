"""Where a database is: from a connection's fields, from a JDBC URL, or by JNDI."""

import re
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote

from gooseneck import GooseneckError, Place
from gooseneck.errors import UnsupportedError, suggest
from gooseneck_plugins.base.paths import to_path
from gooseneck_plugins.base.properties import read_properties
from gooseneck_plugins.database.dialects import BY_SCHEME, MSSQL, ORACLE, SQLITE, Dialect

_SCHEME = re.compile(r"jdbc:(?:jtds:)?(\w+):(.*)", re.IGNORECASE | re.DOTALL)
_SERVER = re.compile(
    r"(?://(?P<host>\[.*\]|[^/:,]*)(?::(?P<port>\d*))?(?:/|$))?(?P<database>[^/]*)"
)
_ORACLE_SERVER = re.compile(r"(?://)?(?P<host>[^/:()]+)(?::(?P<port>\d+))?(?P<database>[/:].*)")


class Address(NamedTuple):
    dialect: Dialect
    host: str = ""
    port: str = ""
    database: str = ""
    options: Mapping[str, str] = {}
    """JDBC's options, among them `user` and `password`."""
    url: str = ""
    """A SQLAlchemy URL, for a driver that only SQLAlchemy knows."""

    def plus(self, options: Mapping[str, str]) -> "Address":
        filled = {name: value for name, value in options.items() if value}
        return self._replace(options={**self.options, **filled})

    def __str__(self) -> str:
        server = ":".join(filter(None, (self.host, self.port)))
        return "/".join(filter(None, (server, self.database)))


def parse_url(url: str) -> Address:
    """Messages never quote the URL, which may hold a password."""
    parts = _SCHEME.fullmatch(url.strip())
    if not parts:
        raise GooseneckError("its URL does not start with jdbc: and the name of a driver")
    dialect, rest = BY_SCHEME.get(parts[1].lower()), parts[2]
    if dialect is None:
        raise UnsupportedError(f"jdbc:{parts[1]} URLs are not supported")
    if dialect is ORACLE:
        return _oracle(rest)
    if dialect is MSSQL:
        rest, *pairs = rest.split(";")
        options = {name: value for name, _, value in (one.partition("=") for one in pairs) if name}
    else:
        rest, _, query = rest.partition("?")
        options = options_in(query)
    if dialect is SQLITE:
        return Address(dialect, database=rest, options=options)
    server = _SERVER.fullmatch(rest)
    if not server:
        raise UnsupportedError(f"only jdbc:{parts[1]}://host:port/database URLs are supported")
    host, database = (server["host"] or "").strip("[]"), unquote(server["database"])
    return Address(dialect, host, server["port"] or "", database, options)


def options_in(query: str) -> dict[str, str]:
    """A bare `ssl` asks for TLS."""
    pairs = parse_qsl(query, keep_blank_values=True)
    return {name: value or "true" for name, value in pairs if value or name == "ssl"}


def _oracle(rest: str) -> Address:
    login, _, place = rest.partition(":")[2].rpartition("@")
    user, _, password = login.partition("/")
    address = Address(ORACLE, database=place)
    if server := _ORACLE_SERVER.fullmatch(place):
        address = Address(ORACLE, server["host"], server["port"] or "", server["database"])
    return address.plus({"user": user, "password": password})


def look_up_jndi(name: str, place: Place) -> Address:
    """From `jdbc.properties` under `KETTLE_JNDI_ROOT`, or else in `./simple-jndi`."""
    text = place.engine.globals.text
    root = text("KETTLE_JNDI_ROOT") or text("org.osjava.sj.root") or "simple-jndi"
    path = to_path(root) / "jdbc.properties"
    if not path.is_file():
        raise GooseneckError(f"there is no {path}; set KETTLE_JNDI_ROOT to its folder")
    keys = {one.name: one.text for one in read_properties(path)}
    name = name.removeprefix("java:").removeprefix("comp/env/").removeprefix("jdbc/")
    if f"{name}/url" not in keys:
        raise GooseneckError(f"{path} has no {name}/url{suggest(f'{name}/url', keys)}")
    login = {key: keys.get(f"{name}/{key}", "") for key in ("user", "password")}
    return parse_url(keys[f"{name}/url"]).plus(login)
