"""Programs that some tests need."""

import os
import shutil

import pytest


def program(*names):
    """The path of the first that is installed. Without any, the test is skipped, but not in CI."""
    search = os.pathsep.join([os.environ["PATH"], "/usr/sbin"])
    for name in names:
        if path := shutil.which(name, path=search):
            return path
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")
