"""Arrays and DataFrames as bytes, with no pickle.

A pack is an 8-byte tag that names its kind and version, the length of a JSON header, the header,
and the raw arrays, each aligned to 8 bytes. Loading one parses no numbers and runs no code.
"""

import json
import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Arrays = Mapping[str, NDArray[Any]]
_FRAME = b"HOFRAME1"


class FormatError(ValueError):
    """Bytes that are damaged, or were written by a version that this one can't read."""


def pack(tag: bytes, facts: Any, arrays: Arrays) -> bytes:
    shapes = [(name, array.dtype.str, array.shape) for name, array in arrays.items()]
    header = json.dumps([facts, shapes]).encode()
    header += b" " * (-len(header) % 8)
    parts: list[Any] = [tag, len(header).to_bytes(8, "little"), header]
    for array in arrays.values():
        parts += [np.ascontiguousarray(array).data, bytes(-array.nbytes % 8)]
    return b"".join(parts)


def unpack(tag: bytes, content: bytes | memoryview) -> tuple[Any, Arrays]:
    """The facts and arrays of a pack. The arrays are read-only views of `content`."""
    if bytes(content[:8]) != tag:
        raise FormatError(f"expected the format {tag!r}, found {bytes(content[:8])!r}")
    offset = 16 + int.from_bytes(content[8:16], "little")
    arrays = {}
    try:
        facts, shapes = json.loads(bytes(content[16:offset]))
        for name, dtype, shape in shapes:  # frombuffer refuses a dtype that holds objects
            array = np.frombuffer(content, np.dtype(dtype), math.prod(shape), offset)
            arrays[name] = array.reshape(shape)
            offset += array.nbytes + -array.nbytes % 8
    except (ValueError, TypeError) as error:
        raise FormatError("the stored data is damaged") from error
    if offset != len(content):
        raise FormatError("the stored data is damaged")
    return facts, arrays


def pack_frame(frame: pd.DataFrame) -> bytes:
    """Exact for the dtypes that `read_csv` gives. The index is left out."""
    columns: list[tuple[object, str, list[Any] | None]] = []
    arrays = {}
    for index, (name, column) in enumerate(frame.items()):
        if column.dtype.kind in "biuf":
            columns.append((name, "", None))
            arrays[str(index)] = column.to_numpy()
        else:
            codes, distinct = pd.factorize(column)
            columns.append((name, str(column.dtype), distinct.tolist()))
            arrays[str(index)] = codes.astype(np.int32)
    return pack(_FRAME, [len(frame), columns], arrays)


def unpack_frame(content: bytes | memoryview) -> pd.DataFrame:
    (rows, columns), arrays = unpack(_FRAME, content)
    index = pd.RangeIndex(rows)
    data: dict[str, Any] = {}
    for (name, dtype, distinct), array in zip(columns, arrays.values(), strict=True):
        if distinct is None:
            data[name] = array
        else:
            data[name] = pd.Series(np.array([*distinct, np.nan], dtype=object)[array], index, dtype)
    return pd.DataFrame(data, index)
