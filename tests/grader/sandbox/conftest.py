import pytest

from tests.grader.sandbox.driving import EACH_WALL, new_sandbox


@pytest.fixture(scope="session", params=EACH_WALL)
def walls(request):
    return request.param


@pytest.fixture(scope="module")
def sandbox(walls):
    with new_sandbox(walls=walls) as sandbox:
        yield sandbox


@pytest.fixture(scope="module")
def usual():
    """For behaviour that does not depend on the walls."""
    with new_sandbox() as sandbox:
        yield sandbox
