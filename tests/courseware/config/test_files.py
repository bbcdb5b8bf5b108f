"""The file store on disk and on a real S3 server, and a worker's cache of it."""

import errno
import os
import time
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from pathlib import Path

import pytest
from django.core.files.storage import default_storage

from courseware import files
from courseware.config.settings import addresses
from courseware.file_cache import Cache
from tests.servers import PASSWORD, ObjectStore, free_port

ABC = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"  # FIPS 180-2's example


@pytest.fixture(scope="module")
def store():
    with ObjectStore() as server:
        server.settle()
        yield server


@pytest.fixture
def use(settings, tmp_path):
    def point_at(url):
        backend = "courseware.config.s3.Bucket" if url else "courseware.files.DurableStorage"
        options = addresses.s3(url) if url else {"location": tmp_path, "allow_overwrite": True}
        settings.STORAGES = settings.STORAGES | {
            "default": {"BACKEND": backend, "OPTIONS": options}
        }
        settings.S3_URL, settings.DATA_DIR = url, tmp_path

    return point_at


@pytest.fixture
def sent(use, store, tmp_path):
    """The requests that go to S3."""
    use(f"{store.url}/{tmp_path.name}")
    requests = []
    events = default_storage.connect().meta.events
    events.register("before-send", lambda request, **_: requests.append(request))
    return requests


@pytest.mark.parametrize("prefix", [None, "", "/site"])
def test_a_file_is_stored_listed_read_and_deleted_by_its_hash(use, store, prefix):
    use(f"{store.url}/ab/another-site")
    files.put(b"not ours")
    use("" if prefix is None else store.url + prefix)
    assert [files.put(b"abc"), files.put(b"abc")] == [ABC, ABC]
    assert (files.get(ABC), files.cached(ABC), list(files.digests())) == (b"abc", b"abc", [ABC])
    files.delete(ABC)
    files.delete(ABC)
    assert list(files.digests()) == []
    with pytest.raises(FileNotFoundError):
        files.get(ABC)


def test_on_s3_a_write_or_a_read_is_one_round_trip_and_a_cached_read_is_none(sent):
    files.put(b"abc")
    assert [files.cached(ABC) for _ in range(3)] == [b"abc"] * 3
    assert [request.method for request in sent] == ["PUT", "GET"]
    assert "Expect" not in sent[0].headers


def test_a_store_that_is_away_or_refuses_is_named_without_its_key(use, store):
    for url, cause in [
        (store.url.replace(str(store.port), str(free_port())), "did not answer"),
        (store.url.replace(PASSWORD, "mistyped"), "answered SignatureDoesNotMatch"),
    ]:
        use(url)
        with pytest.raises(files.StoreDown, match=cause) as raised:
            files.put(b"abc")
        assert PASSWORD not in str(raised.value)


class Source:
    def __init__(self, *contents):
        self.contents = {sha256(content).hexdigest(): content for content in contents}
        self.fetched = []

    def __call__(self, digest):
        self.fetched.append(self.contents[digest])
        time.sleep(0.02)
        return self.contents[digest]


def test_readers_at_the_same_moment_fetch_once(tmp_path):
    source = Source(b"abc")
    with ThreadPoolExecutor(6) as pool:
        read = list(pool.map(lambda _: Cache(tmp_path, 100).read(ABC, source), range(6)))
    assert (read, source.fetched) == ([b"abc"] * 6, [b"abc"])


def test_a_damaged_copy_is_fetched_again_and_a_damaged_original_is_refused(tmp_path):
    (tmp_path / ABC).write_bytes(b"ab")
    with pytest.raises(OSError, match="damaged"):
        Cache(tmp_path, 100).read(ABC, lambda _: b"abd")
    assert Cache(tmp_path, 100).read(ABC, Source(b"abc")) == b"abc"
    assert (tmp_path / ABC).read_bytes() == b"abc"


def test_the_copy_used_least_recently_makes_way_and_one_too_large_is_not_kept(tmp_path):
    source, cache = Source(b"aaaa", b"bbbb", b"cccc", b"d" * 11), Cache(tmp_path, 10)
    a, b, c, d = source.contents
    for age, digest in enumerate([a, b]):
        cache.read(digest, source)
        os.utime(tmp_path / digest, (age, age))
    for digest in (a, c, d):
        assert cache.read(digest, source) == source.contents[digest]
    assert {path.name for path in tmp_path.iterdir()} == {a, c}


def test_a_disk_that_takes_no_copy_still_gives_the_file(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", full)
    assert Cache(tmp_path, 100).read(ABC, Source(b"abc")) == b"abc"
