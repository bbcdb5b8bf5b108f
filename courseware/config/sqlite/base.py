"""Django's SQLite backend, but a transaction asks for the write lock every millisecond.

Left to itself SQLite backs off to a tenth of a second between tries. A save that once found the
lock taken would then sleep through many moments when it was free.
"""

import sqlite3
import time

from django.db.backends.sqlite3 import base


class DatabaseWrapper(base.DatabaseWrapper):
    def _start_transaction_under_autocommit(self) -> None:
        patience = self.settings_dict["OPTIONS"]["timeout"]
        deadline = time.monotonic() + patience
        self.connection.execute("PRAGMA busy_timeout = 1")
        try:
            with self.wrap_database_errors:
                self._begin(deadline)
        finally:
            self.connection.execute(f"PRAGMA busy_timeout = {1000 * patience}")

    def _begin(self, deadline: float) -> None:
        while not self.connection.in_transaction:
            try:
                self.connection.execute("BEGIN IMMEDIATE")
            except sqlite3.OperationalError as error:
                busy = error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY
                if not busy or time.monotonic() > deadline:
                    raise
