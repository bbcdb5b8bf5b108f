"""Submissions and datasets, stored under the SHA-256 of their content and never under a URL."""

import os
import re
import tempfile
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import IO, Any, cast

from django.conf import settings
from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, default_storage

from courseware.file_cache import Cache

DIGEST = re.compile("[0-9a-f]{64}")


class StoreDown(OSError):
    """The file store did not answer, or turned us away. Its message holds no address or key."""


class DurableStorage(FileSystemStorage):
    """A file appears whole or not at all, and is on the disk before a row can name it."""

    def _save(self, name: str, content: File[bytes]) -> str:
        path = Path(self.path(name))
        if path.exists():
            return name
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, "draft")
            with draft.open("wb") as out:
                out.writelines(content.chunks())
                out.flush()
                os.fsync(out.fileno())
            draft.replace(path)
        directory = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(directory)
        finally:
            os.close(directory)
        return name

    def names(self) -> Iterator[str]:
        return (path.name for path in Path(self.location).glob("*/*"))


def warm_up() -> None:
    """Load the store's client now, so that the first submission doesn't wait for it."""
    if settings.S3_URL:
        cast(Any, default_storage).connect()


def name_of(digest: str) -> str:
    return f"{digest[:2]}/{digest}"


def put(content: bytes) -> str:
    digest = sha256(content).hexdigest()
    default_storage.save(name_of(digest), ContentFile(content))
    return digest


def stream(digest: str) -> IO[bytes]:
    return default_storage.open(name_of(digest))


def get(digest: str) -> bytes:
    with stream(digest) as file:
        return file.read()


def cached(digest: str) -> bytes:
    """For a worker's large files: what is on S3 is fetched once, and then read from this disk."""
    if not settings.S3_URL:
        return get(digest)
    return Cache(settings.DATA_DIR / "cache", settings.FILE_CACHE_BYTES).read(digest, get)


def delete(digest: str) -> None:
    """A file that is not there is no error."""
    default_storage.delete(name_of(digest))


def digests() -> Iterator[str]:
    """Of every stored file."""
    return filter(DIGEST.fullmatch, cast(DurableStorage, default_storage).names())
