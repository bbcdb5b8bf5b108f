"""From a task's files to its Dataset.

The rows are split, the training ones are written as train.csv, and that file is read back with
`pandas.read_csv`: so the features have the student's dtypes by construction. The hidden rows make
the same round trip and are then given the same dtypes.
"""

import io
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from grader.contract import AuthorError, Kind, Problem, Task
from grader.datasets import splits
from grader.datasets.dataset import Dataset
from grader.datasets.sources import Rows, load_rows
from grader.datasets.writing import write_csv

SAMPLE_ROWS = 1000


def build_dataset(
    task: Task, files: Mapping[str, bytes], seed: int, generated: bytes | None = None
) -> Dataset:
    """Split a task's rows. The same files and seed give the same Dataset."""
    rows = load_rows(task, files, generated)
    rng = np.random.default_rng(seed % 2**256)
    keys = _keys(task, rows)
    train_at, hidden_at, public = _split(task, rows, keys, rng)
    frame = _with_steady_dtypes(rows.frame, train_at)
    train_csv = write_csv(frame.iloc[train_at])
    train = pd.read_csv(io.BytesIO(train_csv), low_memory=False)
    hidden = _typed_like(train, write_csv(frame.iloc[hidden_at]), rows.file)
    if task.target and task.kind in (Kind.CLUSTERING, Kind.ANOMALY):
        train_csv = write_csv(frame.iloc[train_at].drop(columns=task.target))
    train_labels = train.pop(task.target) if task.target else None
    hidden_labels = hidden.pop(task.target) if task.target else None
    sample = _sample(task, keys[train_at], rng)
    return Dataset(train_csv, train, train_labels, hidden, hidden_labels, public, sample)


def _keys(task: Task, rows: Rows) -> NDArray[Any]:
    """What the split goes by: each row's time, group or class."""
    if task.split.time:
        return _times(rows, task.split.time)
    column = task.split.group or (task.target if task.kind is not Kind.REGRESSION else "")
    return pd.factorize(rows.frame[column])[0] if column else np.zeros(len(rows.frame), np.intp)


def _times(rows: Rows, name: str) -> NDArray[Any]:
    column = rows.frame[name]
    times = splits.as_times(column)
    if (unread := pd.isna(times)).any():
        value = column[unread].iloc[0]
        message = f'"{value!s:.60}" is no time; write numbers, or dates such as 2024-01-31 09:30'
        raise AuthorError(Problem(rows.file, f'column "{name}"', message))
    return times


def _split(
    task: Task, rows: Rows, keys: NDArray[Any], rng: np.random.Generator
) -> tuple[splits.Codes, splits.Codes, splits.Mask]:
    split = task.split
    by = split.time or split.group
    too_few = AuthorError(
        Problem(
            rows.file,
            f'column "{by}"' if by else "",
            f"there are too few {'distinct values' if by else 'rows'} to make training, public "
            "and private rows",
        )
    )
    if len(keys) < 3:
        raise too_few
    choose = splits.by_group if split.group else splits.by_class
    if rows.train_rows is not None:
        is_hidden = np.arange(len(keys)) >= rows.train_rows
    elif split.time:
        is_hidden = ~splits.by_order(keys, 1 - split.hidden)
    else:
        is_hidden = choose(keys, split.hidden, rng)
        if not split.group:
            _show_a_gap(rows.frame, is_hidden)
    if is_hidden.all() or is_hidden.sum() < 2:
        raise too_few
    if split.time:
        order = np.argsort(keys, kind="stable")
        train_at, hidden_at = order[~is_hidden[order]], order[is_hidden[order]]
        public = splits.by_order(keys[hidden_at], split.public)
    else:
        train_at, hidden_at = np.flatnonzero(~is_hidden), rng.permutation(np.flatnonzero(is_hidden))
        public = choose(keys[hidden_at], split.public, rng)
    if public.all() or not public.any():
        raise too_few
    return train_at, hidden_at, public


def _show_a_gap(frame: pd.DataFrame, is_hidden: splits.Mask) -> None:
    """Where luck hid all of a column's gaps, train on one: the author can't choose the seed."""
    for _, column in frame.items():
        gaps = np.flatnonzero(column.isna())
        if len(gaps) and is_hidden[gaps].all():
            is_hidden[gaps[0]] = False


def _with_steady_dtypes(frame: pd.DataFrame, train_at: splits.Codes) -> pd.DataFrame:
    """Spell True and False as 1.0 and 0.0 where only hidden rows have gaps: a bool has none."""
    for name in frame.columns[frame.dtypes == np.dtype(object)]:
        column = frame[name]
        is_boolean = pd.api.types.infer_dtype(column) == "boolean"
        if is_boolean and column.iloc[train_at].notna().all():
            frame = frame.copy(deep=False)
            frame[name] = column.astype(float)
    return frame


def _typed_like(train: pd.DataFrame, content: bytes, file: str) -> pd.DataFrame:
    text = {name: "str" for name in train if isinstance(train[name].dtype, pd.StringDtype)}
    hidden = pd.read_csv(io.BytesIO(content), dtype=text, low_memory=False)
    problems = []
    for name, column in hidden.items():
        wanted = train[name].dtype
        if column.dtype == wanted:
            continue
        whole_to_wider = column.dtype.kind == "i" and wanted.kind in "uf"
        if whole_to_wider or (wanted.kind == "O" and not isinstance(column.dtype, pd.StringDtype)):
            hidden[name] = column.astype(wanted)
            continue
        odd = column[pd.to_numeric(column, errors="coerce").isna() & column.notna()]
        example = f', as it holds "{odd.iloc[0]!s:.60}"' if len(odd) else ""
        message = (
            f"it reads as {wanted} in the training rows but as {column.dtype} in the hidden "
            f"ones{example}; correct or empty the odd cells"
        )
        problems.append(Problem(file, f'column "{name}"', message))
    if problems:
        raise AuthorError(*problems)
    return hidden


def _sample(task: Task, keys: NDArray[Any], rng: np.random.Generator) -> NDArray[np.int64]:
    if task.split.time or len(keys) <= SAMPLE_ROWS:  # a simulation needs an unbroken stretch
        return np.arange(min(len(keys), SAMPLE_ROWS), dtype=np.int64)
    classes = np.zeros_like(keys) if task.split.group else keys
    return np.flatnonzero(splits.by_class(classes, SAMPLE_ROWS / len(keys), rng)).astype(np.int64)
