"""Programs that some tests need."""

import os
import shutil
from pathlib import Path

import pytest

FOLDERS = [
    Path("/usr/sbin"),
    *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True),
    Path(__file__).parents[1] / ".tools/bin",  # where scripts/programs puts conda-forge's
]


def program(*names):
    """The path of the first that is installed. Without any, the test is skipped, but not in CI."""
    search = os.pathsep.join([os.environ["PATH"], *map(str, FOLDERS)])
    for name in names:
        if path := shutil.which(name, path=search):
            return path
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")
