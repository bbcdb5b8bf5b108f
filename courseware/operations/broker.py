"""Speaking to Redis directly, to see whether it is well."""

import redis
from django.conf import settings
from redis.backoff import NoBackoff
from redis.retry import Retry

SECONDS = 2


def client() -> redis.Redis:
    """Celery spells the address of a socket, and its database, in a way of its own."""
    url = settings.REDIS_URL.replace("redis+socket:", "unix:").replace("virtual_host=", "db=")
    return redis.Redis.from_url(url, socket_timeout=SECONDS, retry=Retry(NoBackoff(), 0))
