"""Telling an outage, which passes and is nobody's fault, from an error that would only recur."""

import errno
import logging
import sqlite3
import time
from enum import StrEnum

from django.db import Error, InterfaceError, OperationalError

from courseware.files import StoreDown

QUIET_SECONDS = 30  # between two lines in the log about one outage


class Outage(StrEnum):
    DISK = "The server's disk is full"
    DATABASE = "The database is not answering"
    STORE = "The file store is not answering"


SQLITE = {
    sqlite3.SQLITE_FULL: Outage.DISK,
    sqlite3.SQLITE_BUSY: Outage.DATABASE,
    sqlite3.SQLITE_CANTOPEN: Outage.DATABASE,
    sqlite3.SQLITE_IOERR: Outage.DATABASE,
    sqlite3.SQLITE_READONLY: Outage.DATABASE,
}
DISK_FULL = "53100"
# A lost connection, a standby, a deadlock, a lack of resources, a shutdown and a failing disk.
POSTGRESQL = ("08", "25006", "40", "53", "57P", "58")

log = logging.getLogger(__name__)
_logged: dict[Outage, float] = {}


def _of_database(error: Error) -> Outage | None:
    cause = error.__cause__
    if isinstance(cause, sqlite3.Error):
        return SQLITE.get(getattr(cause, "sqlite_errorcode", 0) & 0xFF)
    state = getattr(cause, "sqlstate", None)
    if state == DISK_FULL:
        return Outage.DISK
    if state is None:  # no server said anything
        return Outage.DATABASE if isinstance(error, OperationalError | InterfaceError) else None
    return Outage.DATABASE if state.startswith(POSTGRESQL) else None


def behind(error: BaseException | None) -> Outage | None:
    """The outage that caused this error, if one did."""
    if error is None:
        return None
    if isinstance(error, StoreDown):
        return Outage.STORE
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return Outage.DISK
    if isinstance(error, Error) and error.__cause__:
        return _of_database(error)
    return behind(error.__cause__ or error.__context__)


def note(outage: Outage) -> None:
    if outage not in _logged or time.monotonic() - _logged[outage] > QUIET_SECONDS:
        _logged[outage] = time.monotonic()
        log.error("%s. Work goes on by itself once that is mended.", outage.value)


def report(error: Exception, where: str) -> None:
    """Log a failure of something that will be tried again: an outage needs no traceback."""
    if outage := behind(error):
        note(outage)
    else:
        log.error("%s failed", where, exc_info=error)
