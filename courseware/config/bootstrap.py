"""Bringing a data folder up to date with the installed code."""

import fcntl
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

import django.db
from django.conf import settings
from django.core.management import call_command, get_commands

from courseware.config import secret_key
from courseware.refusal import Refused

NEED_NO_TABLES = {
    "check",
    "collectstatic",
    "dbshell",
    "diffsettings",
    "findstatic",
    "makemigrations",
    "sendtestemail",
    "showmigrations",
    "sqlmigrate",
}


def start_django() -> None:
    os.umask(0o077)  # the database holds keys and hidden labels
    django.setup()


@contextmanager
def database_errors_refused() -> Iterator[None]:
    try:
        yield
    except (django.db.Error, sqlite3.Error) as error:
        raise Refused(
            f"The database can't be used: {' '.join(str(error).split())}. "
            "`heldout doctor` says how to mend it."
        ) from error


def migrate() -> None:
    """Call it before any other use of the database. It leaves no connection open."""
    from courseware.backups.upgrading import upgrade

    with database_errors_refused():
        key = secret_key.read()
        upgrade()
        restored = secret_key.read() != key
    if restored:
        raise Refused("The site was restored while this command waited. Run it again.")


def prepare_for(command: list[str]) -> None:
    """Upgrade the database before one of Django's own commands, unless that one needs no tables."""
    name, *arguments = command or ["help"]
    looking = {"-h", "--help", "--plan", "--check"}.intersection(arguments)
    start_django()
    if name in get_commands() and name not in NEED_NO_TABLES and not looking:
        migrate()


def collect_static() -> None:
    """Hash and compress the static files, unless they are as they were last time."""
    from django.contrib.staticfiles.finders import get_finders

    found = (storage.path(name) for finder in get_finders() for name, storage in finder.list([]))
    stamp = sha256(repr([(p, Path(p).stat().st_mtime_ns) for p in sorted(found)]).encode())
    record = Path(settings.DATA_DIR, "static.stamp")
    with record.open("a+b") as held:
        fcntl.flock(held, fcntl.LOCK_EX)  # web servers may share the folder
        if not (settings.STATIC_ROOT.exists() and record.read_bytes() == stamp.digest()):
            record.write_bytes(b"")
            call_command("collectstatic", interactive=False, clear=True, verbosity=0)
            record.write_bytes(stamp.digest())
