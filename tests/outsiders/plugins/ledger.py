"""A type of database with a plain DB-API driver, for which SQLite's stands in."""

import sqlite3
from pathlib import Path

from gooseneck_plugins.database.backends.base import Backend
from gooseneck_plugins.database.kind import database


@database("LEDGER", options=["folder"], quote="`", reserved=["order"])
class Ledger(Backend):
    driver = sqlite3

    def connect(self) -> sqlite3.Connection:
        address = self.target.address
        name = f"{address.host}-{address.database}.db"
        return sqlite3.connect(Path(self.target.option("folder"), name))
