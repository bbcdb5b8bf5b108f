"""Moving the whole file store. A few files travel at once, because a bucket is far away."""

import shutil
import tempfile
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import IO

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage

from courseware import files
from courseware.backups.archive import Backup, checksum_of

AT_ONCE = 8
IN_MEMORY_BYTES = 1024**2


def _each[T](work: Callable[[str], T], digests: Iterable[str]) -> Iterator[T]:
    """`map`, only a few steps ahead of its reader."""
    ahead: deque[Future[T]] = deque()
    with ThreadPoolExecutor(AT_ONCE) as pool:
        for digest in digests:
            ahead.append(pool.submit(work, digest))
            if len(ahead) > AT_ONCE:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()


def _fetch(digest: str) -> tuple[str, IO[bytes] | None]:
    try:
        return digest, files.stream(digest)
    except FileNotFoundError:
        return digest, None


def opened(digests: Iterable[str]) -> Iterator[tuple[str, IO[bytes] | None]]:
    """Each with its content, or with None if it has gone."""
    return _each(_fetch, digests) if settings.S3_URL else map(_fetch, digests)


def _is_whole(digest: str) -> bool:
    with files.stream(digest) as file:
        return checksum_of(file) == digest


@contextmanager
def filled_from(backup: Backup) -> Iterator[None]:
    """Store the backup's files, and take the new ones away again unless the block ends well."""
    there, added = set(files.digests()), []

    def save(digest: str) -> None:
        if digest not in there:
            added.append(digest)
        elif _is_whole(digest):
            return
        else:
            files.delete(digest)
        with backup.file(digest) as source, tempfile.SpooledTemporaryFile(IN_MEMORY_BYTES) as copy:
            shutil.copyfileobj(source, copy)
            default_storage.save(files.name_of(digest), File(copy))

    try:
        deque(_each(save, backup.digests), maxlen=0)
        yield
    except BaseException:
        with suppress(OSError):  # no row names those that stay
            deque(_each(files.delete, added), maxlen=0)
        raise
