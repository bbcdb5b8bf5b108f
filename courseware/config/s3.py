"""Files in an S3-compatible bucket."""

from typing import Any

from botocore.config import Config
from storages.backends.s3 import S3Storage


class Bucket(S3Storage):  # type: ignore[misc]
    """Gives up soon on a silent server, so that a request can say what happened."""

    def __init__(self, **options: Any) -> None:
        patience = Config(
            connect_timeout=2,
            read_timeout=10,
            retries={"total_max_attempts": 2},
            s3={"addressing_style": "path"},
            request_checksum_calculation="when_required",
        )
        super().__init__(client_config=patience, max_memory_size=16 * 1024**2, **options)
