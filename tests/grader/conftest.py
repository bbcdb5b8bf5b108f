import pytest

from grader import grading


@pytest.fixture(scope="session")
def grader():
    """One warm sandbox for the whole run."""
    with grading.Grader() as warm:
        yield warm
