"""Django's PostgreSQL backend, but with kept plans, and a cheaper check on a kept connection.

An idle connection has nothing to read. A server that stops says so, or closes the socket, and the
kernel's keepalives break one that has gone silent. So it is enough to look at the socket.
"""

import select
from typing import Any

import psycopg
from django.db.backends.postgresql import base, operations

PLANNING_ONCE = "planning once"


class DatabaseOperations(operations.DatabaseOperations):
    def last_executed_query(self, cursor: Any, sql: str, params: Any) -> str:
        """The driver forgets the text of a statement that the server keeps."""
        kept = cursor._query is None or cursor._query.query is None
        return sql if kept else str(super().last_executed_query(cursor, sql, params))


class DatabaseWrapper(base.DatabaseWrapper):
    ops_class = DatabaseOperations

    def init_connection_state(self) -> None:
        """On a wrong estimate the server would compile a small query, at many times its cost."""
        super().init_connection_state()
        self.connection.execute("SET jit = off")

    def planning_once(self) -> Any:
        """A cursor whose statements the server keeps, as planning costs more than running."""
        return self._cursor(PLANNING_ONCE)  # type: ignore[attr-defined]

    def create_cursor(self, name: str | None = None) -> Any:
        if name != PLANNING_ONCE:
            return super().create_cursor(name)
        self.connection.prepare_threshold = 1  # Django's own cursors never prepare
        return psycopg.Cursor(self.connection)

    def is_usable(self) -> bool:
        if self.connection is None or self.connection.closed or self.errors_occurred:
            return False  # the error may be that of a kept plan, whose table has changed
        socket = select.poll()
        socket.register(self.connection.fileno(), select.POLLIN)
        return not socket.poll(0) or super().is_usable()
