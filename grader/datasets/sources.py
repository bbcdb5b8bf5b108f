"""A task's rows as one checked table, from whichever source it names."""

import io
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from grader.contract import AuthorError, Kind, Problem, Task
from grader.datasets.frames import read_frame
from grader.datasets.limits import DATA, TableError

MAX_CLASSES = 200
LARGEST_VALUE = 1e60  # intervals take its fourth power, which must stay finite


@dataclass(frozen=True)
class Rows:
    file: str  # to blame for a fault in the whole
    frame: pd.DataFrame
    train_rows: int | None = None  # where the author split them: these come first


def load_rows(task: Task, files: Mapping[str, bytes], generated: bytes | None) -> Rows:
    if task.generate:
        if generated is None:
            raise ValueError("a task with a generator needs the table that it made")
        return Rows(task.generate, _checked(task, task.generate, _read_plain(task, generated)))
    if task.data:
        return Rows(task.data, _checked(task, task.data, _read(task.data, files)))
    train_file, hidden_file = task.train or "", task.hidden or ""
    train = _checked(task, train_file, _read(train_file, files))
    text = [str(name) for name, dtype in train.dtypes.items() if isinstance(dtype, pd.StringDtype)]
    hidden = _read(hidden_file, files, text)
    if odd := sorted(set(train.columns) ^ set(hidden.columns)):
        message = f"only one of {train_file} and {hidden_file} has this column"
        raise AuthorError(*(Problem(hidden_file, f'column "{name}"', message) for name in odd))
    both = pd.concat([train, _checked(task, hidden_file, hidden)], ignore_index=True)
    return Rows(hidden_file, both, len(train))


def _read(name: str, files: Mapping[str, bytes], as_text: Collection[str] = ()) -> pd.DataFrame:
    if name not in files:
        raise AuthorError(Problem(name, "", "this file is missing"))
    try:
        return read_frame(files[name], as_text=as_text)
    except TableError as error:
        raise AuthorError(Problem(name, error.place, error.message)) from error


def _read_plain(task: Task, content: bytes) -> pd.DataFrame:
    """A program wrote this, so any untidiness in it is meant, and is kept."""
    try:
        DATA.check_size(len(content))
        frame = pd.read_csv(io.BytesIO(content), low_memory=False, nrows=DATA.rows + 1)
        DATA.check_shape(*frame.shape)
    except ValueError as error:
        message = f"its table can't be used: {error}"
        raise AuthorError(Problem(task.generate or "", "", message)) from error
    return frame


def _checked(task: Task, file: str, frame: pd.DataFrame) -> pd.DataFrame:
    if faults := list(_faults(task, frame)):
        raise AuthorError(*(Problem(file, f'column "{name}"', text) for name, text in faults))
    return frame


def _faults(task: Task, frame: pd.DataFrame) -> Iterator[tuple[str, str]]:
    roles = {"target": task.target, "split.group": task.split.group, "split.time": task.split.time}
    for key, name in roles.items():
        if name and name not in frame:
            found = ", ".join(f'"{column}"' for column in frame.columns[:30])
            yield name, f"task.toml names it as {key}, but the columns are {found}"
        elif name and len(gaps := np.flatnonzero(frame[name].isna())):
            message = (
                f"{key} is missing in {len(gaps):,} of {len(frame):,} rows, first in row "
                f"{gaps[0] + 1:,} below the header (pandas reads NA and None as missing too); "
                "fill or remove those rows"
            )
            yield name, message
    if task.target in frame and (fault := _target_fault(task, frame)):
        yield task.target, fault


def _target_fault(task: Task, frame: pd.DataFrame) -> str | None:
    labels = frame[task.target].dropna()
    if frame.shape[1] == 1:
        return "the target is the only column, which leaves nothing to predict it from"
    if task.kind is not Kind.REGRESSION:
        if (count := labels.nunique()) > MAX_CLASSES:
            return (
                f"{count:,} classes are more than the limit of {MAX_CLASSES}; is this regression?"
            )
    elif labels.dtype.kind not in "iuf":
        words = labels[pd.to_numeric(labels, errors="coerce").isna()]
        value = (words if len(words) else labels).iloc[0]
        return f'a regression target must be a number, but it holds "{value!s:.60}"'
    elif (labels.abs() > LARGEST_VALUE).any():
        return f"a regression target must be finite and within ±{LARGEST_VALUE:g}"
    return None
