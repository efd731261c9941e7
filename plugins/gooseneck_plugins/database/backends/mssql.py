"""SQL Server, through SQLAlchemy's dialect."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib.metadata import version
from threading import Lock
from typing import Any

from sqlalchemy import URL

from gooseneck.errors import UnsupportedError
from gooseneck_plugins.base.queries import may_write, surely_writes
from gooseneck_plugins.database.backends.alchemy import Alchemy
from gooseneck_plugins.database.backends.base import Call
from gooseneck_plugins.database.backends.reserved import words_of
from gooseneck_plugins.database.kind import database
from gooseneck_plugins.database.statements import Slot, Statement
from gooseneck_plugins.rows import Row

_OPTIONS = "databaseName domain encrypt instance instanceName loginTimeout trustServerCertificate"
_PASSES_ON = re.compile(r"\bOPEN(QUERY|ROWSET|DATASOURCE)\b", re.IGNORECASE)
_ENCRYPTION = {
    **dict.fromkeys(("true", "yes", "mandatory"), "require"),
    **dict.fromkeys(("false", "no", "optional"), ""),
    "strict": "strict",
}
_HEEDED_SINCE = {"require": "2.4.8", "strict": "2.5.1"}


class SqlServer(Alchemy):
    """SQL Server, through pymssql."""

    def connect(self) -> Any:
        self._lock = Lock()
        self._is_waiting = self._is_cancelled = False
        return super().connect()

    def cancel(self) -> None:
        if not self._is_pymssql:
            super().cancel()
            return
        with self._lock:
            if self._is_waiting:
                self._is_cancelled = True
                self.connection.dbapi_connection._conn.cancel()

    def execute(self, text: str, values: Row = (), cursor: Any = None) -> Any:
        with self._waiting():
            return super().execute(text, values, cursor)

    def url(self) -> URL:
        address, option = self.target.address, self.target.option
        host, port = address.host or None, int(address.port) if address.port else None
        if instance := option("instance") or option("instanceName"):
            host, port = f"{host}\\{instance}", None if port == 1433 else port
        user = "\\".join(filter(None, (option("domain"), option("user"))))
        query = {"encryption": encryption} if (encryption := self._encryption()) else {}
        name = option("databaseName", address.database)
        return URL.create(
            "mssql+pymssql", user, option("password") or None, host, port, name, query
        )

    def stays_read_only(self, sql: str) -> bool:
        """A function in T-SQL can change nothing, unless it hands a query to another server."""
        is_plain = not (surely_writes(sql, self.dialect.syntax) or _PASSES_ON.search(sql))
        return is_plain or super().stays_read_only(sql)

    def text_of(self, pieces: Sequence[str], slots: Sequence[Slot]) -> str:
        # pymssql is alone in leaving other percent signs as they are.
        return "%s".join(pieces) if self._is_pymssql else super().text_of(pieces, slots)

    @contextmanager
    def running(self, statement: Statement, row: Row) -> Iterator[Any]:
        with super().running(statement, row) as cursor:
            yield cursor
            if may_write(statement.sql, self.dialect.syntax):
                with self._waiting():
                    _finish(cursor)

    def call_with(self, cursor: Any, call: Call, arguments: list[Any]) -> tuple[Any, Any]:
        with self._waiting():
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

    def _encryption(self) -> str:
        encrypt = self.target.option("encrypt", "false").lower()
        if encrypt not in _ENCRYPTION:
            raise UnsupportedError(f"encrypt={encrypt} is not supported")
        wanted = _ENCRYPTION[encrypt]
        if wanted and _numbers(version("pymssql")) < _numbers(since := _HEEDED_SINCE[wanted]):
            raise UnsupportedError(f"encrypt={encrypt} needs pymssql {since} or later")
        if wanted == "require" and not self.target.flag("trustServerCertificate"):
            raise UnsupportedError(
                f"with encrypt={encrypt} the driver cannot verify the server's certificate; use"
                " encrypt=strict (SQL Server 2022 or later), which does, or add"
                " trustServerCertificate=true to encrypt without verifying"
            )
        return wanted

    @contextmanager
    def _waiting(self) -> Iterator[None]:
        """Only while its own thread waits for the server can another cancel pymssql's work."""
        self._is_cancelled, self._is_waiting = False, True
        try:
            yield
        finally:
            with self._lock:
                self._is_waiting = False
        # The driver takes a cancelled statement for one that is done.
        if self._is_cancelled:
            raise self.driver.OperationalError("the statement was cancelled")

    @property
    def _is_pymssql(self) -> bool:
        return bool(self._dialect.driver == "pymssql")


def _numbers(release: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", release)))


def _finish(cursor: Any) -> None:
    """The commit would cancel a procedure that has given results, and hide its later errors."""
    while cursor.nextset():
        pass


_family = partial(
    database,
    needs={"sqlalchemy": "SQLAlchemy", "pymssql": "pymssql"},
    any_driver=True,
    options_after=";",
    options=_OPTIONS.split(),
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
