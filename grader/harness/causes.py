"""Sort an error raised by a model into a few causes.

A cause's name is all that leaves the hidden phase, where the error's own words could quote a row.
"""

import re
from enum import StrEnum

from grader.harness import tracebacks


class Unusable(Exception):
    """The code ran, but what it left can't be graded. The message says why."""


class Cause(StrEnum):
    MEMORY = "memory"
    UNSEEN = "unseen"
    COLUMNS = "columns"
    GAPS = "gaps"
    TEXT = "text"
    UNUSABLE = "unusable"
    OTHER = "other"


_SIGNS = {
    Cause.UNSEEN: r"unknown categor|unseen labels|does not match any of the expected levels",
    Cause.COLUMNS: (
        r"feature names|\d+ features, but|columns are missing|not in index|are in the \[columns\]"
        r"|not aligned|mismatch in its core dimension"
    ),
    Cause.GAPS: r"contains? (NaN|inf|missing)|np\.nan is an invalid document|NaN to integer",
    Cause.TEXT: r"could not convert string|non-numeric data|dtype of object",
}


def of(error: BaseException) -> Cause:
    if isinstance(error, MemoryError):
        return Cause.MEMORY
    if isinstance(error, Unusable):
        return Cause.UNUSABLE
    words = tracebacks.headline(error)[:2000]
    found = (cause for cause, sign in _SIGNS.items() if re.search(sign, words, re.IGNORECASE))
    return next(found, Cause.OTHER)
