"""Plain data as bytes: JSON, followed by the raw contents of its arrays and byte strings.

Reading runs no code, and builds nothing larger than a small multiple of the message, so it is safe
on what a submission sends.
"""

import json
import math
from typing import Any

import numpy as np

_HEAD = 8
_DTYPES = {"b": "|b1", "i": "<i8", "u": "<i8", "f": "<f8"}
_MAX_DIMENSIONS = 8


class Malformed(ValueError):
    """Bytes that `dumps` did not write."""


def dumps(value: object) -> bytes:
    blobs: list[bytes] = []
    size = 0

    def place(blob: bytes) -> list[int]:
        nonlocal size
        blobs.append(blob)
        size += len(blob)
        return [size - len(blob), size]

    def encode(item: object) -> object:
        if isinstance(item, bytes):
            return {"$bytes": place(item)}
        if isinstance(item, np.generic) and item.dtype.kind in _DTYPES:
            return item.astype(_DTYPES[item.dtype.kind]).item()
        if not isinstance(item, np.ndarray):
            raise TypeError(f"{type(item).__name__} is not plain data")
        if dtype := _DTYPES.get(item.dtype.kind):
            span = place(item.astype(dtype, copy=False).tobytes())
            return {"$numbers": span, "dtype": dtype, "shape": item.shape}
        return {"$items": item.ravel().tolist(), "shape": item.shape}

    text = json.dumps(value, default=encode, separators=(",", ":")).encode()
    return b"".join([len(text).to_bytes(_HEAD), text, *blobs])


def loads(message: bytes) -> Any:
    start = _HEAD + int.from_bytes(message[:_HEAD])
    blobs = memoryview(message)[start:]
    read = 0

    def take(span: list[int]) -> memoryview:
        # Spans follow each other, so a short message can't name the same bytes many times over.
        nonlocal read
        low, high = span
        if not read == low <= high <= len(blobs):
            raise Malformed("a span lies outside the message")
        read = high
        return blobs[low:high]

    def decode(item: dict[str, Any]) -> object:
        if "$bytes" in item:
            return bytes(take(item["$bytes"]))
        if "$numbers" in item:
            if item["dtype"] not in _DTYPES.values():
                raise Malformed("an array of an unknown type")
            numbers = np.frombuffer(take(item["$numbers"]), item["dtype"])
            return _shaped(numbers != 0 if numbers.dtype == bool else numbers.copy(), item["shape"])
        if "$items" in item:
            if not all(isinstance(each, str | int | float | None) for each in item["$items"]):
                raise Malformed("an array of nested values")
            return _shaped(np.array(item["$items"], dtype=object), item["shape"])
        return item

    try:
        return json.loads(message[_HEAD:start], object_hook=decode)
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
        raise Malformed("not a message of plain data") from error


def _shaped(flat: np.ndarray, shape: list[int]) -> np.ndarray:
    # An empty array could otherwise claim a billion rows of nothing.
    if len(shape) > _MAX_DIMENSIONS or math.prod(max(n, 1) for n in shape) > max(flat.size, 1000):
        raise Malformed("an array of the wrong shape")
    return flat.reshape(shape)
