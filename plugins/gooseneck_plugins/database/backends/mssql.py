"""SQL Server, through SQLAlchemy's dialect."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from sqlalchemy import URL

from gooseneck_plugins.database.backends.alchemy import Alchemy
from gooseneck_plugins.database.backends.reserved import words_of
from gooseneck_plugins.database.kind import database
from gooseneck_plugins.database.statements import Slot, Statement
from gooseneck_plugins.rows import Row


class SqlServer(Alchemy):
    """SQL Server, through pymssql."""

    def url(self) -> URL:
        address, option = self.target.address, self.target.option
        host, port = address.host or None, int(address.port) if address.port else None
        if instance := option("instance") or option("instanceName"):
            host, port = f"{host}\\{instance}", None if port == 1433 else port
        user = "\\".join(filter(None, (option("domain"), option("user"))))
        query = {"encryption": "require"} if self.target.flag("encrypt") else {}
        name = option("databaseName", address.database)
        return URL.create(
            "mssql+pymssql", user, option("password") or None, host, port, name, query
        )

    def text_of(self, pieces: Sequence[str], slots: Sequence[Slot]) -> str:
        # pymssql is alone in leaving other percent signs as they are.
        return "%s".join(pieces) if self._is_pymssql else super().text_of(pieces, slots)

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
