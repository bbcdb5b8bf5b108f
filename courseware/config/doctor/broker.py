"""Does a message get through? It goes by a queue of its own, so no worker takes it."""

import tempfile
import uuid
from collections.abc import Iterator
from pathlib import Path

from django.conf import settings

from courseware.config.doctor.findings import Finding, broken, cause, ok, warning

MEANWHILE = "Until then nothing is lost, but grading starts up to a second later."


def _redis() -> Finding:
    import redis

    from courseware.operations import broker

    key = f"doctor-{uuid.uuid4()}"
    try:
        with broker.client() as client:
            client.pipeline().lpush(key, "hello").expire(key, 60).rpop(key).execute()
    except redis.RedisError as error:
        mend = f"Start Redis, or correct HELDOUT_REDIS_URL. {MEANWHILE}"
        return broken(f"Redis can't be used: {cause(error)}.", mend)
    return ok("Redis took a message and gave it back.")


def _folder() -> Finding:
    folder = Path(settings.DATA_DIR, "broker")
    try:
        with tempfile.NamedTemporaryFile(dir=folder, suffix=".draft", buffering=0) as message:
            message.write(b"hello")
    except OSError as error:
        mend = f"Make it writable by this user, with room to spare. {MEANWHILE}"
        return broken(f"{folder} takes no message: {error.strerror}.", mend)
    return ok(f"{folder} takes messages.")


def check() -> Iterator[Finding]:
    yield _redis() if settings.REDIS_URL else _folder()
    if settings.DATABASE_URL and not settings.REDIS_URL:
        yield warning(
            "Only workers that share this data folder are woken at once.",
            "For several machines, set HELDOUT_REDIS_URL.",
        )
