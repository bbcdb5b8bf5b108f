import socket

import pytest

from courseware.config import s3
from courseware.files import StoreDown


def test_after_a_silence_requests_are_refused_without_waiting_until_a_rest_is_over(monkeypatch):
    monkeypatch.setattr(s3, "READ_SECONDS", 0.01)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"http://127.0.0.1:{silent.getsockname()[1]}"
        keys = {"access_key": "key", "secret_key": "secret", "region_name": "us-east-1"}
        bucket = s3.Bucket(endpoint_url=address, bucket_name="bucket", **keys)
        for now, said in [(100, "ReadTimeout"), (109, "a moment ago"), (111, "ReadTimeout")]:
            monkeypatch.setattr(s3, "monotonic", lambda now=now: now)
            with pytest.raises(StoreDown, match=said):
                bucket.check()
