"""The database, the broker and the file store. Each is embedded unless its variable is set."""

from datetime import timedelta
from typing import Any

import environ
from django.utils.functional import SimpleLazyObject

from courseware.config import secret_key
from courseware.config.settings import addresses
from courseware.config.settings.site import DATA_DIR
from courseware.refusal import Refused


def _lease(text: str) -> int:
    if not (text.isdecimal() and 2 <= int(text) <= 600):
        raise Refused("HELDOUT_LEASE_SECONDS must be a whole number from 2 to 600.")
    return int(text)


env = environ.Env()
DATABASES: dict[str, dict[str, Any]]
STORAGES: dict[str, dict[str, Any]]
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any]

DATABASE_URL: str = env.str("HELDOUT_DATABASE_URL", default="")
EMBEDDED: dict[str, Any] = {
    "ENGINE": "courseware.config.sqlite",
    "NAME": DATA_DIR / "heldout.sqlite3",
    "CONN_MAX_AGE": None,
    "OPTIONS": {"timeout": 20, "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL"},
}
DATABASES = {"default": addresses.postgresql(DATABASE_URL) if DATABASE_URL else dict(EMBEDDED)}
SECRET_KEY = SimpleLazyObject(secret_key.read) if DATABASE_URL else secret_key.in_folder(DATA_DIR)

S3_URL: str = env.str("HELDOUT_S3_URL", default="")
STORAGES = {"staticfiles": {"BACKEND": "whitenoise.storage.CompressedManifestStaticFilesStorage"}}
if S3_URL:
    STORAGES["default"] = {
        "BACKEND": "courseware.config.s3.Bucket",
        "OPTIONS": addresses.s3(S3_URL),
    }
else:
    STORAGES["default"] = {
        "BACKEND": "courseware.files.DurableStorage",
        "OPTIONS": {"location": DATA_DIR / "files", "allow_overwrite": True},
    }
FILE_CACHE_BYTES = 4 * 1024**3  # of datasets, on each worker's disk, when files are on S3

REDIS_URL: str = env.str("HELDOUT_REDIS_URL", default="")
if REDIS_URL:
    CELERY_BROKER_URL = addresses.redis(REDIS_URL)
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "socket_timeout": 2,
        "socket_connect_timeout": 1,
        "max_retries": 0,
        # A lost message is harmless, but a failed acknowledgement would stop a worker listening.
        "ack_emulation": False,
    }
else:
    CELERY_BROKER_URL = "filesystem://localhost"
    CELERY_BROKER_TRANSPORT = "courseware.jobs.transport:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "data_folder_in": str(DATA_DIR / "broker"),
        "data_folder_out": str(DATA_DIR / "broker"),
        "control_folder": str(DATA_DIR / "broker"),
        "polling_interval": 0.02,
    }
JOB_LEASE = timedelta(seconds=_lease(env.str("HELDOUT_LEASE_SECONDS", default="") or "12"))
CELERY_BROKER_CONNECTION_MAX_RETRIES = None  # a worker sweeps until the broker is back
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True  # ours are acknowledged early
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_PROC_ALIVE_TIMEOUT = 60
