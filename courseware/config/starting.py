"""What `up`, `web` and `worker` do before they serve."""

import logging
from datetime import timedelta
from typing import Any, cast

from django.conf import settings
from django.core.files.storage import default_storage
from django.db.backends.signals import connection_created

from courseware.config import bootstrap

log = logging.getLogger(__name__)


def _check_broker() -> None:
    from courseware.jobs.celery import app

    try:
        with app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
    except Exception as error:
        log.warning(
            "Redis (HELDOUT_REDIS_URL) can't be used: %s Until it can, work starts a second later.",
            " ".join(str(error).split()),
        )


def _check_store() -> None:
    from courseware.files import StoreDown

    try:
        cast(Any, default_storage).check()
    except StoreDown as error:
        log.warning("%s Until HELDOUT_S3_URL works, no file is taken or graded.", str(error))


def set_up() -> None:
    """Refuses without a database. Exams go on without Redis or S3, so those only get a warning."""
    bootstrap.migrate()
    if settings.REDIS_URL:
        _check_broker()
    if settings.S3_URL:
        _check_store()


def first_administrator(url: str) -> list[str]:
    from courseware.accounts.codes import issue_for_first_administrator

    code = issue_for_first_administrator()
    return [f"  Create the first administrator (works once): {url}/welcome/{code}/"] if code else []


def drop_locks_when_frozen(after: timedelta) -> None:
    """Have PostgreSQL end a transaction of this process that stands idle, and so free its rows."""

    def set_timeout(connection: Any, **_: object) -> None:
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute(
                    "SELECT set_config('idle_in_transaction_session_timeout', %s, false)",
                    [str(after // timedelta(milliseconds=1))],
                )

    connection_created.connect(set_timeout, weak=False, dispatch_uid=__name__)
