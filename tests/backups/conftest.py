"""These tests run the real commands, and cover both deployments in one run."""

import shutil
from types import SimpleNamespace

import pytest

from tests.backups.places import Place
from tests.servers import Cluster


@pytest.fixture(scope="session")
def cluster():
    with Cluster() as servers:
        servers.store.settle()
        yield servers


@pytest.fixture(scope="session")
def original(tmp_path_factory):
    """An embedded site with awkward values: its `place`, its `backup` and what is `seen`."""
    folder = tmp_path_factory.mktemp("original")
    place = Place.released(folder / "data")
    place.inside("add_awkward_values")
    place.heldout("backup", folder / "backup.zip")
    shutil.copytree(place.data, folder / "looked-at")
    seen = Place(folder / "looked-at").inside("everything")
    return SimpleNamespace(place=place, backup=folder / "backup.zip", seen=seen)


@pytest.fixture
def site(original, tmp_path):
    """A copy of it."""
    return Place(shutil.copytree(original.place.data, tmp_path / "site"))


@pytest.fixture
def empty(tmp_path):
    return Place(tmp_path / "empty")
