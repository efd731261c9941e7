"""How the kinds of database spell SQL. No driver is imported here."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path


@dataclass(frozen=True, eq=False)
class Dialect:
    name: str
    backend: str = "alchemy:Alchemy"
    """`module:class` under `backends`."""
    needs: Mapping[str, str] = field(default_factory=lambda: {"sqlalchemy": "SQLAlchemy"})
    quote: str = '"'
    reserved_like: str = "postgresql"
    truncate: str = "TRUNCATE TABLE {}"
    next_value: str = "SELECT NEXT VALUE FOR {}"
    generates_keys: bool = True
    first_generated_key: int = 0
    """The key of a dimension's unknown row, where the database generates the keys."""

    @cached_property
    def reserved(self) -> frozenset[str]:
        """The words that Kettle quotes, in lower case. Quoting makes a name's case matter."""
        words = Path(__file__).with_name("reserved") / f"{self.reserved_like}.txt"
        return frozenset(words.read_text("ascii").split())


POSTGRESQL = Dialect(
    "postgresql", "postgres:Postgres", {"psycopg": "psycopg[binary]", "tzlocal": "tzlocal"}
)
MYSQL = Dialect(
    "mysql",
    "mysql:MySQL",
    {"pymysql": "PyMySQL"},
    quote="`",
    reserved_like="mysql",
    first_generated_key=1,
)
SQLITE = Dialect("sqlite", "sqlite:SQLite", {}, truncate="DELETE FROM {}", first_generated_key=1)
ORACLE = Dialect(
    "oracle",
    needs={"sqlalchemy": "SQLAlchemy", "oracledb": "oracledb"},
    reserved_like="oracle",
    next_value="SELECT {}.nextval FROM dual",
    generates_keys=False,
)
MSSQL = Dialect(
    "mssql", needs={"sqlalchemy": "SQLAlchemy", "pymssql": "pymssql"}, reserved_like="mssql"
)
OTHER = Dialect("other", truncate="DELETE FROM {}", first_generated_key=1)

BY_KETTLE_TYPE = {
    "POSTGRESQL": POSTGRESQL,
    "MYSQL": MYSQL,
    "MARIADB": MYSQL,
    "SQLITE": SQLITE,
    "ORACLE": ORACLE,
    "MSSQL": MSSQL,
    "MSSQLNATIVE": MSSQL,
}
BY_SCHEME = {
    "postgresql": POSTGRESQL,
    "mysql": MYSQL,
    "mariadb": MYSQL,
    "sqlite": SQLITE,
    "oracle": ORACLE,
    "mssql": MSSQL,
    "sqlserver": MSSQL,
}
