"""Oracle, SQL Server, and any other database that SQLAlchemy has a dialect for."""

from collections.abc import Sequence
from contextlib import closing
from datetime import datetime
from decimal import Decimal
from typing import Any, Literal

import sqlalchemy

from gooseneck import GooseneckError
from gooseneck_plugins.database.backends.base import Backend, Call
from gooseneck_plugins.database.columns import (
    Column,
    decimal,
    inferred,
    layout_of,
    moment,
    read_rows,
)
from gooseneck_plugins.database.options import CONNECT_SECONDS
from gooseneck_plugins.database.statements import Convert, Slot, Statement
from gooseneck_plugins.database.target import Target
from gooseneck_plugins.rows import Batch, Field, Row, Type

_PYTHON_TYPES: dict[Type, type] = {
    "Integer": int,
    "Number": float,
    "BigNumber": Decimal,
    "Date": datetime,
    "Timestamp": datetime,
    "Boolean": bool,
    "Binary": bytes,
}


class Alchemy(Backend):
    """It makes no savepoints, so it writes row by row wherever a row may be refused."""

    def connect(self) -> Any:
        url, arguments = _url(self.target)
        try:
            engine = sqlalchemy.create_engine(
                url, connect_args=arguments, poolclass=sqlalchemy.NullPool
            )
        except ImportError as error:
            raise GooseneckError(f"its driver {error.name} is not installed") from None
        self._driver: Any = engine.dialect
        self.errors = (self._driver.loaded_dbapi.Error,)
        self.errors_abort_transaction = self.dialect.name == "postgresql"
        self.readers_block_writers = self.dialect.name not in ("oracle", "postgresql")
        return engine.raw_connection()

    def is_fatal(self, error: Exception) -> bool:
        is_aborted = self.in_transaction and self.errors_abort_transaction
        return is_aborted or self._driver.is_disconnect(error, self.connection, None)

    def text_of(self, pieces: Sequence[str], slots: Sequence[Slot]) -> str:
        style = self._driver.loaded_dbapi.paramstyle
        if style in ("format", "pyformat"):
            # pymssql is alone in leaving other percent signs as they are.
            percent = "%" if self._driver.driver == "pymssql" else "%%"
            return "%s".join(piece.replace("%", percent) for piece in pieces)
        if style == "qmark":
            return "?".join(pieces)
        return pieces[0] + "".join(f":{at}{piece}" for at, piece in enumerate(pieces[1:], 1))

    def adapter(self, slot: Slot) -> Convert | None:
        if slot.field.type == "Timestamp":
            return lambda stamp: datetime.combine(stamp, stamp.time())
        return None

    def execute(self, text: str, values: Row = (), cursor: Any = None) -> Any:
        cursor = cursor or self.connection.cursor()
        self._keep_fractions(cursor, [values])
        return super().execute(text, values, cursor)

    def change_each(self, statement: Statement, rows: Sequence[Row]) -> None:
        values = statement.all_values(rows)
        with closing(self.connection.cursor()) as cursor:
            self._keep_fractions(cursor, values)
            cursor.executemany(statement.text, values)

    def begin(self) -> None:
        self.in_transaction = True

    def mark(self, action: Literal["", "RELEASE", "ROLLBACK TO"], name: str) -> None:
        """A statement that fails is undone by itself."""

    def settle(self, *, failed: bool) -> None:
        if not self.in_transaction:
            self.end(commit=not failed)

    def columns(self, cursor: Any, statement: Statement, rows: Sequence[Row]) -> list[Column]:
        return [
            self._column(described, [row[at] for row in rows])
            for at, described in enumerate(cursor.description)
        ]

    def insert_for_key(self, statement: Statement, row: Row, table: str, column: str) -> Any:
        if self.dialect.name != "mssql":
            return super().insert_for_key(statement, row, table, column)
        text = f"{statement.text}; SELECT SCOPE_IDENTITY()"
        return self.execute(text, statement.values(row)).fetchall()[0][0]

    def call(self, call: Call, values: Row) -> Batch:
        cursor, outputs = self.connection.cursor(), []
        arguments = list(values)
        for at, (slot, direction) in enumerate(zip(call.slots, call.directions, strict=True)):
            if direction != "IN":
                outputs.append(at)
                arguments[at] = self._output(cursor, slot.field.type, values[at], call)
        if call.result and self.dialect.name == "oracle":
            row = [cursor.callfunc(call.name, _PYTHON_TYPES.get(call.result, str), arguments)]
            row += [arguments[at].getvalue() for at in outputs]
        elif hasattr(cursor, "callproc"):
            returned = cursor.callproc(call.name, arguments)
            row = [cursor.returnvalue] if call.result else []
            row += [returned[at] for at in outputs]
        else:
            return super().call(call, values)
        columns = [inferred("", [value], self.stamp) for value in row]
        return Batch(layout_of(columns), read_rows(columns, [tuple(row)]))

    def _keep_fractions(self, cursor: Any, rows: Sequence[Row]) -> None:
        """Oracle's driver would bind a datetime as a DATE, which has whole seconds."""
        if self.dialect.name == "oracle":
            stamp = self._driver.loaded_dbapi.DB_TYPE_TIMESTAMP
            fine = [any(getattr(v, "microsecond", 0) for v in c) for c in zip(*rows, strict=True)]
            if any(fine):
                cursor.setinputsizes(*(stamp if has_fraction else None for has_fraction in fine))

    def _output(self, cursor: Any, type_: Type, value: Any, call: Call) -> Any:
        kind = _PYTHON_TYPES.get(type_, str)
        if self._driver.driver == "pymssql":
            return self._driver.loaded_dbapi.output(kind, value)
        if self.dialect.name != "oracle":
            raise GooseneckError(f"{call.name}: OUT arguments are not supported by this driver")
        variable = cursor.var(kind)
        variable.setvalue(0, value)
        return variable

    def _column(self, described: Sequence[Any], values: Sequence[Any]) -> Column:
        """By the DB-API's coarse kinds where they settle it, and otherwise by the values."""
        name, code, _, _, digits, scale = described[:6]

        def is_a(kind: str) -> bool:
            return code is not None and code == getattr(self._driver.loaded_dbapi, kind, None)

        column = inferred(name, values, self.stamp)
        if is_a("NUMBER") and self.dialect.name == "oracle":
            digits = 18 if (digits, scale) == (38, 0) else digits
            return decimal(name, digits if digits and scale >= 0 else 0, scale or 0)
        if any(value is not None for value in values):
            return column
        if is_a("NUMBER") or is_a("DECIMAL"):
            return decimal(name, digits or 0, scale or 0)
        if is_a("DATETIME"):
            return moment(name, self.stamp)
        return Column(Field(name, "Binary"), bytes) if is_a("BINARY") else column


def _url(target: Target) -> tuple[sqlalchemy.URL, dict[str, Any]]:
    address, option = target.address, target.option
    seconds = int(option("loginTimeout", "0")) or CONNECT_SECONDS
    limits = {"oracledb": "tcp_connect_timeout", "pymssql": "login_timeout", "pyodbc": "timeout"}
    limits |= dict.fromkeys(("psycopg2", "mysqldb"), "connect_timeout")
    host, port = address.host or None, int(address.port) if address.port else None
    user, password = option("user") or None, option("password") or None
    if address.url:
        url = sqlalchemy.make_url(address.url)
    elif address.dialect.name == "mssql":
        if instance := option("instance") or option("instanceName"):
            host, port = f"{host}\\{instance}", None if port == 1433 else port
        user = "\\".join(filter(None, (option("domain"), user)))
        query = {"encryption": "require"} if target.flag("encrypt") else {}
        database = option("databaseName", address.database)
        url = sqlalchemy.URL.create("mssql+pymssql", user, password, host, port, database, query)
    elif not host:
        url = sqlalchemy.URL.create("oracle+oracledb", user, password, address.database)
    else:
        url = sqlalchemy.URL.create("oracle+oracledb", user, password, host, port)
        if address.database.startswith("/"):
            url = url.set(query={"service_name": address.database[1:]})
        else:
            url = url.set(database=address.database.removeprefix(":"))
    limit = limits.get(url.get_driver_name())
    return url, {limit: seconds} if limit and limit not in url.query else {}
