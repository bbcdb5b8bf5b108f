"""The site's own settings, on a data folder that goes when the tests end."""

import os
import tempfile

_folder = tempfile.TemporaryDirectory(prefix="heldout-tests-")
os.environ["HELDOUT_DATA"] = _folder.name

from courseware.config.settings import *  # noqa: E402, F403
from courseware.config.settings import DATA_DIR, DATABASES, STATIC_ROOT, STORAGES  # noqa: E402

DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}  # threads share a file
STORAGES["staticfiles"] = {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}
STATIC_ROOT.mkdir(exist_ok=True)
