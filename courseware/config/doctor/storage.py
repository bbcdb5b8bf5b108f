"""Can a file be written, read and deleted, and can nobody else read it?"""

import secrets
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from courseware.config.doctor.findings import Finding, broken, cause, ok, warning

CLOSE = "Take away the bucket's public access: it holds hidden labels and students' work."


def _open_to_anyone(name: str) -> Iterator[Finding]:
    """Asks the site's own bucket, without keys, for the file that was just put there."""
    from botocore import UNSIGNED
    from botocore.exceptions import ClientError
    from botocore.session import Session

    store: Any = default_storage
    unsigned = type(store.client_config)(signature_version=UNSIGNED)
    stranger = Session().create_client(
        "s3",
        endpoint_url=store.endpoint_url,
        region_name=store.region_name,
        aws_access_key_id="none",  # so that the client looks for no others
        aws_secret_access_key="none",
        config=store.client_config.merge(unsigned),
    )
    with suppress(ClientError):
        key = f"{store.location}/{name}".lstrip("/")
        stranger.get_object(Bucket=store.bucket_name, Key=key)["Body"].close()
        yield broken("Anyone can read its files, without a key.", CLOSE)
    with suppress(ClientError):
        stranger.list_objects_v2(Bucket=store.bucket_name, Prefix=store.location, MaxKeys=1)
        yield broken("Anyone can list its files, without a key.", CLOSE)


def _round_trip(where: str, mend: str) -> Iterator[Finding]:
    name, content, step = f"doctor-{secrets.token_hex(8)}", secrets.token_bytes(64), "written"
    try:
        default_storage.save(name, ContentFile(content))
        try:
            step = "read"
            with default_storage.open(name) as file:
                if file.read() != content:
                    raise OSError("it came back changed")
            if settings.S3_URL:
                yield from _open_to_anyone(name)
            step = "deleted"
        finally:
            default_storage.delete(name)
    except Exception as error:
        yield broken(f"A file in {where} could not be {step}: {cause(error)}.", mend)
    else:
        yield ok(f"A file in {where} was written, read and deleted.")


def check() -> Iterator[Finding]:
    store: Any = default_storage
    if settings.S3_URL:
        yield from _round_trip(
            f"the bucket {store.bucket_name}",
            "Correct HELDOUT_S3_URL, make the bucket, and let the key read, write, list and "
            "delete in it.",
        )
        return
    yield from _round_trip(store.location, "Make it a folder that this user can write in.")
    if settings.DATA_DIR.stat().st_mode & 0o077:
        yield warning(
            "Other users of this machine may look into the data folder.",
            f"Run: chmod 700 {settings.DATA_DIR}",
        )
