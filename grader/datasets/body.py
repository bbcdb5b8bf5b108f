"""The rows below a header, through pandas' C parser.

That parser is given the text as it stands whenever that is safe. Anything irregular is first
rewritten by the slower first layer, which also names the line at fault.
"""

import io
from collections.abc import Callable, Collection
from contextlib import suppress

import numpy as np
import pandas as pd

from grader.datasets.limits import TableLimits
from grader.datasets.rows import Source


def parse_body(
    source: Source, limits: TableLimits, mark: str, text: Collection[int]
) -> pd.DataFrame:
    """Columns numbered from 0, read with this decimal mark, or as text if listed in `text`."""
    layout = source.layout
    named = len(layout.header.cells)
    width = max(named, len(layout.sample[0].cells))  # rows may end in a separator
    limits.check_shape(0, width)

    def read(body: bytes) -> pd.DataFrame:
        frame = pd.read_csv(
            io.BytesIO(body),
            sep=layout.separator,
            header=None,
            names=range(width),
            dtype=dict.fromkeys(text, "str"),
            decimal=mark,
            skipinitialspace=True,
            skip_blank_lines=False,
            low_memory=False,
            nrows=min(limits.rows, limits.cells // width) + 1,
        )
        limits.check_shape(len(frame), width)
        return frame

    with suppress(pd.errors.ParserError, pd.errors.EmptyDataError):
        frame = _as_it_stands(source, read)
        if frame is not None and frame.iloc[:, named:].isna().all(axis=None):
            return frame
    rows = (
        layout.separator.join('"' + cell.replace('"', '""') + '"' for cell in row.cells)
        for row in source.rows()
    )
    return read("\n".join(rows).encode())


def _as_it_stands(source: Source, read: Callable[[bytes], pd.DataFrame]) -> pd.DataFrame | None:
    layout = source.layout
    body = source.text[layout.header.end :].encode().strip(b"\r\n")
    if b"\n" not in body:
        body = body.replace(b"\r", b"\n")
    frame = read(body)
    if not isinstance(frame.index, pd.RangeIndex):  # it took surplus cells for row names
        return None
    empty = np.flatnonzero(frame.isna().all(axis=1))
    if not len(empty):
        return frame
    # Blank rows have turned whole numbers into floats, so the rest is read again without them.
    # The parser's own `skiprows` loses rows when lines end in CR.
    lines = body.splitlines()
    if len(lines) != len(frame):
        return None
    filler = f' \t"{layout.separator}'.encode()
    blank = {at for at in empty.tolist() if not lines[at].strip(filler)}
    return read(b"\n".join(line for at, line in enumerate(lines) if at not in blank))
