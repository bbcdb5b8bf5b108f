"""Bringing a data folder up to date with the installed code."""

import os
from hashlib import sha256
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command


def start_django() -> None:
    os.umask(0o077)  # the database holds keys and hidden labels
    django.setup()


def migrate() -> None:
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor

    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        call_command("migrate", interactive=False, verbosity=0)


def collect_static() -> None:
    """Hash and compress the static files, unless they are as they were last time."""
    from django.contrib.staticfiles.finders import get_finders

    found = (storage.path(name) for finder in get_finders() for name, storage in finder.list([]))
    stamp = sha256(repr([(p, Path(p).stat().st_mtime_ns) for p in sorted(found)]).encode())
    record = Path(settings.DATA_DIR, "static.stamp")
    if not (
        settings.STATIC_ROOT.exists() and record.exists() and record.read_bytes() == stamp.digest()
    ):
        call_command("collectstatic", interactive=False, clear=True, verbosity=0)
        record.write_bytes(stamp.digest())
