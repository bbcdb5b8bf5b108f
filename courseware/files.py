"""Submissions and datasets, stored under the SHA-256 of their content and never under a URL."""

import os
import tempfile
from hashlib import sha256
from pathlib import Path
from typing import IO

from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, default_storage


class DurableStorage(FileSystemStorage):
    """A file appears whole or not at all, and is on the disk before a row can name it."""

    def _save(self, name: str, content: File[bytes]) -> str:
        path = Path(self.path(name))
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


def _name(digest: str) -> str:
    return f"{digest[:2]}/{digest}"


def put(content: bytes) -> str:
    digest = sha256(content).hexdigest()
    if not default_storage.exists(_name(digest)):
        default_storage.save(_name(digest), ContentFile(content))
    return digest


def stream(digest: str) -> IO[bytes]:
    return default_storage.open(_name(digest))


def get(digest: str) -> bytes:
    with stream(digest) as file:
        return file.read()
