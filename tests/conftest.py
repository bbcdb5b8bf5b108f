"""The files that take longest go first, so that no core stands idle at the end of a run."""

import pytest

FIRST = ("tests/journeys/test_faults.py", "tests/journeys/", "tests/docs/", "tests/backups/")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: [not item.nodeid.startswith(path) for path in FIRST])
