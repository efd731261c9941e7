"""Oracle, through SQLAlchemy's dialect."""

from collections.abc import Sequence
from contextlib import closing
from typing import Any

from sqlalchemy import URL

from gooseneck_plugins.database.backends.alchemy import PYTHON_TYPES, Alchemy
from gooseneck_plugins.database.backends.base import Call
from gooseneck_plugins.database.backends.reserved import words_of
from gooseneck_plugins.database.columns import Column, decimal
from gooseneck_plugins.database.kind import database
from gooseneck_plugins.database.statements import Statement
from gooseneck_plugins.rows import Row

_LOGIN = r"\w+:(?:(?:(?P<user>[^/]*)(?:/(?P<password>.*))?)@)?"


@database(
    "ORACLE",
    needs={"sqlalchemy": "SQLAlchemy", "oracledb": "oracledb"},
    any_driver=True,
    url_forms=[
        _LOGIN + r"(?://)?(?P<host>[^/:()@]+)(?::(?P<port>\d+))?(?P<database>[/:][^@]*)",
        _LOGIN + r"(?P<database>[^@]*)",
    ],
    options_after="",
    options=["loginTimeout"],
    reserved=words_of("oracle"),
    truncate="TRUNCATE TABLE {}",
    truncate_commits=True,
    next_value="SELECT {}.nextval FROM dual",
    generated_keys="none",
)
class Oracle(Alchemy):
    """Oracle, through python-oracledb."""

    readers_block_writers = False

    def url(self) -> URL:
        address, option = self.target.address, self.target.option
        url = URL.create("oracle+oracledb", option("user") or None, option("password") or None)
        if not address.host:
            return url.set(host=address.database)
        url = url.set(host=address.host, port=int(address.port) if address.port else None)
        if address.database.startswith("/"):
            return url.set(query={"service_name": address.database[1:]})
        return url.set(database=address.database.removeprefix(":"))

    def execute(self, text: str, values: Row = (), cursor: Any = None) -> Any:
        cursor = cursor or self.connection.cursor()
        self._keep_fractions(cursor, [values])
        return super().execute(text, values, cursor)

    def change_each(self, statement: Statement, rows: Sequence[Row]) -> None:
        values = statement.all_values(rows)
        with closing(self.connection.cursor()) as cursor:
            self._keep_fractions(cursor, values)
            cursor.executemany(statement.text, values)

    def column(self, described: Sequence[Any], values: Sequence[Any]) -> Column:
        name, code, _, _, digits, scale = described[:6]
        if code != self.driver.NUMBER:
            return super().column(described, values)
        digits = 18 if (digits, scale) == (38, 0) else digits
        return decimal(name, digits if digits and scale >= 0 else 0, scale or 0)

    def output(self, cursor: Any, kind: type, value: Any) -> Any:
        variable = cursor.var(kind)
        variable.setvalue(0, value)
        return variable

    def call_with(self, cursor: Any, call: Call, arguments: list[Any]) -> tuple[Any, Any]:
        if not call.result:
            return super().call_with(cursor, call, arguments)
        result = cursor.callfunc(call.name, PYTHON_TYPES.get(call.result, str), arguments)
        pairs = zip(arguments, call.directions, strict=True)
        return result, [one if way == "IN" else one.getvalue() for one, way in pairs]

    def _keep_fractions(self, cursor: Any, rows: Sequence[Row]) -> None:
        """The driver would bind a datetime as a DATE, which has whole seconds."""
        fine = [any(getattr(v, "microsecond", 0) for v in c) for c in zip(*rows, strict=True)]
        if any(fine):
            stamp = self.driver.DB_TYPE_TIMESTAMP
            cursor.setinputsizes(*(stamp if has_fraction else None for has_fraction in fine))
