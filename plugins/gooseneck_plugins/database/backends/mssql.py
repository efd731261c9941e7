"""SQL Server, through SQLAlchemy's dialect."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib.metadata import version
from typing import Any

from sqlalchemy import URL

from gooseneck.errors import UnsupportedError
from gooseneck_plugins.base.queries import may_write
from gooseneck_plugins.database.backends.alchemy import Alchemy
from gooseneck_plugins.database.backends.base import Call
from gooseneck_plugins.database.backends.reserved import words_of
from gooseneck_plugins.database.kind import database
from gooseneck_plugins.database.statements import Slot, Statement
from gooseneck_plugins.rows import Row

_ENCRYPTION = {
    **dict.fromkeys(("true", "yes", "mandatory"), True),
    **dict.fromkeys(("false", "no", "optional"), False),
}


class SqlServer(Alchemy):
    """SQL Server, through pymssql."""

    def url(self) -> URL:
        address, option = self.target.address, self.target.option
        host, port = address.host or None, int(address.port) if address.port else None
        if instance := option("instance") or option("instanceName"):
            host, port = f"{host}\\{instance}", None if port == 1433 else port
        user = "\\".join(filter(None, (option("domain"), option("user"))))
        encrypt = option("encrypt", "false").lower()
        if encrypt not in _ENCRYPTION:
            raise UnsupportedError(f"encrypt={encrypt} is not supported")
        if _ENCRYPTION[encrypt] and _version_of("pymssql") < (2, 4, 8):
            raise UnsupportedError("before version 2.4.8, pymssql may ignore `encrypt`")
        query = {"encryption": "require"} if _ENCRYPTION[encrypt] else {}
        name = option("databaseName", address.database)
        return URL.create(
            "mssql+pymssql", user, option("password") or None, host, port, name, query
        )

    def text_of(self, pieces: Sequence[str], slots: Sequence[Slot]) -> str:
        # pymssql is alone in leaving other percent signs as they are.
        return "%s".join(pieces) if self._is_pymssql else super().text_of(pieces, slots)

    @contextmanager
    def running(self, statement: Statement, row: Row) -> Iterator[Any]:
        with super().running(statement, row) as cursor:
            yield cursor
            if may_write(statement.sql, self.dialect.syntax):
                _finish(cursor)

    def call_with(self, cursor: Any, call: Call, arguments: list[Any]) -> tuple[Any, Any]:
        returned = super().call_with(cursor, call, arguments)
        _finish(cursor)
        return returned

    def insert_for_key(self, statement: Statement, row: Row, table: str, column: str) -> Any:
        text = f"{statement.text}; SELECT SCOPE_IDENTITY()"
        return self.execute(text, statement.values(row)).fetchall()[0][0]

    def output(self, cursor: Any, kind: type, value: Any) -> Any:
        if self._is_pymssql:
            return self.driver.output(kind, value)
        return super().output(cursor, kind, value)

    @property
    def _is_pymssql(self) -> bool:
        return bool(self._dialect.driver == "pymssql")


def _version_of(package: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version(package))))


def _finish(cursor: Any) -> None:
    """The commit would cancel a procedure that has given results, and hide its later errors."""
    while cursor.nextset():
        pass


_family = partial(
    database,
    needs={"sqlalchemy": "SQLAlchemy", "pymssql": "pymssql"},
    any_driver=True,
    options_after=";",
    options=["databaseName", "domain", "encrypt", "instance", "instanceName", "loginTimeout"],
    reserved=words_of("mssql"),
    syntax=["brackets"],
    truncate="TRUNCATE TABLE {}",
    generated_keys="always",
    first_generated_key=0,
)
jtds = _family("MSSQL", jdbc=["jtds:sqlserver"], schemes=[])(SqlServer)
native = _family(
    "MSSQLNATIVE",
    jdbc=["sqlserver"],
    schemes=["mssql"],
    unsupported={"MSSQLUseIntegratedSecurity": "integrated security"},
)(SqlServer)
