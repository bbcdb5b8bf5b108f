import contextlib
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.harness import wire


def test_arrays_bytes_and_text_survive_the_trip():
    sent = [
        np.arange(6, dtype=np.int8).reshape(2, 3).T,
        b"\0\xff",
        np.array(["é", None]),
        np.array([True]),
    ]
    numbers, raw, text, truths = wire.loads(wire.dumps(sent))
    assert numbers.tolist() == [[0, 3], [1, 4], [2, 5]]
    assert (raw, text.tolist(), truths.dtype) == (b"\0\xff", ["é", None], np.dtype(bool))


@pytest.mark.parametrize(
    "head",
    [
        {"$numbers": [0, 8], "dtype": "O", "shape": [1]},
        {"$numbers": [0, 800], "dtype": "<f8", "shape": [100]},
        {"$numbers": [0, 0], "dtype": "<f8", "shape": [10**12, 0]},
        {"$numbers": [0, 8], "dtype": "<f8"},
        [{"$bytes": [0, 8]}, {"$bytes": [0, 8]}],
        {"$items": [[1]], "shape": [1]},
    ],
)
def test_a_message_that_lies_about_its_arrays_is_refused(head):
    text = json.dumps(head).encode()
    with pytest.raises(wire.Malformed):
        wire.loads(len(text).to_bytes(8) + text + bytes(8))


def test_deep_nesting_is_refused():
    with pytest.raises(wire.Malformed):
        wire.loads((200_000).to_bytes(8) + b"[" * 200_000)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.integers(0, 150), st.binary(min_size=1, max_size=3))
def test_a_damaged_message_is_read_or_refused_and_nothing_else(at, noise):
    message = wire.dumps({"a": np.eye(2), "b": np.array(["x"]), "c": b"1"})
    with contextlib.suppress(wire.Malformed):
        assert isinstance(wire.loads(message[:at] + noise + message[at + len(noise) :]), dict)
