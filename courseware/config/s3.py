"""Files in an S3-compatible bucket. Reading, writing or deleting one is a single round trip."""

import os
import shutil
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Any

from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError, ConnectTimeoutError, ReadTimeoutError
from botocore.handlers import add_expect_header
from django.core.files import File
from storages.backends.s3 import S3Storage

from courseware.files import StoreDown

IN_MEMORY_BYTES = 16 * 1024**2
READ_SECONDS = 10
REST_SECONDS = 10  # after a silence, or each request in a lane would wait it out in turn


class Bucket(S3Storage):  # type: ignore[misc]
    """Gives up soon on a silent server, so that a request can say what happened."""

    def __init__(self, **options: Any) -> None:
        patience = Config(
            connect_timeout=2,
            read_timeout=READ_SECONDS,
            retries={"total_max_attempts": 2},
            s3={"addressing_style": "path"},
            request_checksum_calculation="when_required",
        )
        self._made_in, self._resting_until = 0, 0.0
        super().__init__(client_config=patience, **options)

    def _create_session(self) -> Any:
        session = super()._create_session()
        session.events.unregister("before-call.s3", add_expect_header)  # it asks before it sends
        return session

    def connect(self) -> Any:
        """One client for all threads, as it is slow to make. A fork needs its own."""
        if self._made_in != os.getpid():
            self._connections = threading.local()
            self._shared, self._made_in = self.connection.meta.client, os.getpid()
        return self._shared

    @contextmanager
    def _client(self) -> Iterator[Any]:
        if monotonic() < self._resting_until:
            raise StoreDown("The file store did not answer a moment ago.")
        try:
            yield self.connect()
        except ClientError as error:
            code = error.response.get("Error", {}).get("Code")
            if code == "NoSuchKey":
                raise FileNotFoundError("The file store has no such file.") from None
            if code in ("EntityTooLarge", "InvalidArgument"):  # waiting would not mend these
                raise OSError(f"The file store refused the file ({code}).") from None
            raise StoreDown(f"The file store answered {code}.") from None
        except BotoCoreError as error:
            if isinstance(error, ConnectTimeoutError | ReadTimeoutError):
                self._resting_until = monotonic() + REST_SECONDS
            raise StoreDown(f"The file store did not answer ({type(error).__name__}).") from None

    def _place(self, name: str) -> dict[str, str]:
        return {"Bucket": self.bucket_name, "Key": self._normalize_name(name)}

    def _save(self, name: str, content: File[bytes]) -> str:
        content.seek(0)
        with self._client() as client:
            client.put_object(**self._place(name), Body=content.file)
        return name

    def _open(self, name: str, mode: str = "rb") -> File[bytes]:
        """Fetched whole, so that a failure comes now and not half way through a reply."""
        copy = tempfile.SpooledTemporaryFile(IN_MEMORY_BYTES)  # noqa: SIM115
        with self._client() as client:
            shutil.copyfileobj(client.get_object(**self._place(name))["Body"], copy)
        copy.seek(0)
        return File(copy, name)

    def delete(self, name: str) -> None:
        with self._client() as client:
            client.delete_object(**self._place(name))

    def names(self) -> Iterator[str]:
        """Only ours: another site may keep its files under a longer prefix."""
        prefix = self._normalize_name("")
        with self._client() as client:
            pages = client.get_paginator("list_objects_v2")
            for page in pages.paginate(Bucket=self.bucket_name, Prefix=prefix):
                for entry in page.get("Contents", ()):
                    folder, _, name = entry["Key"].removeprefix(prefix).partition("/")
                    if folder == name[:2]:
                        yield name

    def check(self) -> None:
        with self._client() as client:
            client.list_objects_v2(
                Bucket=self.bucket_name, Prefix=self._normalize_name(""), MaxKeys=1
            )
