"""Reading the addresses of other servers. No message repeats one: it holds a password."""

from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

import environ

from courseware.refusal import Refused

# A database host that vanishes without a word is given up after about 15 seconds.
PATIENCE = {
    "connect_timeout": 5,
    "keepalives_idle": 6,
    "keepalives_interval": 3,
    "keepalives_count": 3,
    "tcp_user_timeout": 15_000,
}


def _wrong(variable: str, example: str) -> Refused:
    return Refused(
        f"{variable} must look like {example}. "
        "In a password, write / as %2F, # as %23 and ? as %3F."
    )


def _well_formed(url: str) -> bool:
    """An unescaped password spills into the port or the path, which other errors would repeat."""
    try:
        parts = urlsplit(url)
        spilt = "@" in parts.path + parts.query + parts.fragment
        return not spilt and ("," in parts.netloc or parts.port != 0)  # commas list standby hosts
    except ValueError:
        return False


def postgresql(url: str) -> dict[str, Any]:
    wrong = _wrong("HELDOUT_DATABASE_URL", "postgresql://USER:PASSWORD@HOST:5432/DATABASE")
    if not (url.startswith(("postgres://", "postgresql://")) and _well_formed(url)):
        raise wrong
    try:
        database: dict[str, Any] = environ.Env.db_url_config(url)
    except ValueError:
        raise wrong from None
    if not database["NAME"]:
        raise wrong
    return database | {
        "ENGINE": "courseware.config.postgresql",
        "CONN_MAX_AGE": None,
        "CONN_HEALTH_CHECKS": True,
        "OPTIONS": PATIENCE | database.get("OPTIONS", {}),
    }


def redis(url: str) -> str:
    if not (url.startswith(("redis://", "rediss://", "redis+socket://")) and _well_formed(url)):
        raise _wrong("HELDOUT_REDIS_URL", "redis://:PASSWORD@HOST:6379/0")
    return url


def smtp(url: str) -> dict[str, Any]:
    schemes = ("smtp://", "smtps://", "smtp+tls://", "smtp+ssl://")
    if not (url.startswith(schemes) and _well_formed(url) and urlsplit(url).hostname):
        raise _wrong("HELDOUT_EMAIL_URL", "smtp+tls://USER:PASSWORD@HOST:587")
    given = environ.Env.email_url_config(url)
    return {
        "host": given["EMAIL_HOST"],
        "port": given["EMAIL_PORT"],
        "username": given["EMAIL_HOST_USER"],
        "password": given["EMAIL_HOST_PASSWORD"],
        "use_tls": given.get("EMAIL_USE_TLS"),
        "use_ssl": given.get("EMAIL_USE_SSL"),
        "timeout": 10,
    }


def s3(url: str) -> dict[str, Any]:
    """The keys are required, so that the client never goes looking for others."""
    parts = urlsplit(url if _well_formed(url) else "")
    bucket, _, prefix = parts.path.strip("/").partition("/")
    if parts.scheme not in ("http", "https") or not (parts.username and parts.password and bucket):
        raise _wrong("HELDOUT_S3_URL", "https://KEY:SECRET@HOST/BUCKET")
    return {
        "endpoint_url": f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}",
        "access_key": unquote(parts.username),
        "secret_key": unquote(parts.password),
        "bucket_name": bucket,
        "location": prefix,
        "region_name": parse_qs(parts.query).get("region", ["us-east-1"])[0],
    }
