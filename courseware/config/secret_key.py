"""The key that signs sessions and forms. It is made on first use.

An embedded site keeps it in the data folder. The machines of a cluster share no folder, so there
it is the one row of a table that needs no migration.
"""

import os
import secrets
import tempfile
from contextlib import closing, suppress
from pathlib import Path

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connections

from courseware.backups.drafts import draft_of

FILE = "secret-key"
TABLE = "heldout_secret_key"


def in_folder(folder: Path) -> str:
    """Processes that start together all end up with the same one."""
    path = folder / FILE
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(48))
            draft.flush()
            os.fsync(draft.fileno())
            path.hardlink_to(draft.name)
    return path.read_text()


def _in_table(offered: str, replacing: bool) -> str:
    """On a connection of its own, so that no transaction under way can undo it."""
    with closing(connections.create_connection(DEFAULT_DB_ALIAS)) as own, own.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(hashtext(%s))", [TABLE])
        cursor.execute(
            f"CREATE TABLE IF NOT EXISTS {TABLE} (id int PRIMARY KEY, key text NOT NULL)"
        )
        cursor.execute(
            f"INSERT INTO {TABLE} VALUES (1, %s) ON CONFLICT (id) "
            f"DO UPDATE SET key = {'excluded' if replacing else TABLE}.key RETURNING key",
            [offered],
        )
        return str(cursor.fetchone()[0])


def read() -> str:
    if settings.DATABASE_URL:
        return _in_table(secrets.token_urlsafe(48), replacing=False)
    return in_folder(settings.DATA_DIR)


def replace(key: str) -> None:
    if settings.DATABASE_URL:
        _in_table(key, replacing=True)
    else:
        with draft_of(Path(settings.DATA_DIR, FILE)) as draft:
            draft.write_text(key)
