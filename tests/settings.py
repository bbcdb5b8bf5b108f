"""The site's own settings, on a data folder that goes when the tests end.

With HELDOUT_TEST_CLUSTER=1 the database is a PostgreSQL server of this process's own.
"""

import atexit
import os
import tempfile

_folder = tempfile.TemporaryDirectory(prefix="heldout-tests-")
os.environ["HELDOUT_DATA"] = _folder.name
for _name in ("HELDOUT_DATABASE_URL", "HELDOUT_REDIS_URL", "HELDOUT_S3_URL"):
    os.environ.pop(_name, None)  # never a real site's

if os.environ.get("HELDOUT_TEST_CLUSTER") == "1":
    from tests.servers import PostgreSQL

    _server = PostgreSQL(durable=False).__enter__()
    atexit.register(_server.__exit__)
    os.environ["HELDOUT_DATABASE_URL"] = _server.url

from courseware.config.settings import *  # noqa: E402, F403
from courseware.config.settings import DATA_DIR, DATABASES, STATIC_ROOT, STORAGES  # noqa: E402

if not os.environ.pop("HELDOUT_DATABASE_URL", ""):  # the sites that tests start have their own
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}  # threads share a file
SECRET_KEY = "only-for-tests"
STORAGES["staticfiles"] = {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}
STATIC_ROOT.mkdir(exist_ok=True)
