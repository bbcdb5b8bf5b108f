"""A task's classes, and which labels mean which class."""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from grader.contract import AuthorError, Kind, Problem, Task
from grader.scoring.catalogue import METRICS

_TRUTHS = {"true": 1, "false": 0}


class Classes:
    """Codes from 0: the training classes in sorted order, then any found only in hidden rows."""

    def __init__(self, task: Task, train: pd.Series[Any], hidden: pd.Series[Any]) -> None:
        seen = sorted(train.unique().tolist())
        self.known = len(seen)
        self.labels: tuple[Any, ...] = (*seen, *sorted(set(hidden.unique().tolist()) - set(seen)))
        self.names = tuple(map(_name, self.labels))
        self._are_text = isinstance(seen[0], str)
        self._codes = {label: code for code, label in enumerate(self.labels)}
        self.positive = self._positive(task)

    def encode(self, labels: pd.Series[Any]) -> NDArray[np.intp]:
        return np.asarray(pd.Index(self.labels).get_indexer(pd.Index(labels)))

    def code(self, label: object) -> int | None:
        """1, 1.0, True and "1" all mean the label 1. Text must match exactly."""
        if isinstance(label, str) and not self._are_text:
            with suppress(ValueError):
                label = _TRUTHS[label.lower()] if label.lower() in _TRUTHS else float(label)
        return self._codes.get(label)

    def listing(self) -> str:
        """The training classes as a student would type them."""
        shown = [repr(label)[:40] for label in self.labels[: min(self.known, 10)]]
        return ", ".join(shown) + (f" and {self.known - 10} more" if self.known > 10 else "")

    def _positive(self, task: Task) -> int:
        binary = [key for key in task.metrics if METRICS[key].needs_positive]
        if task.kind is Kind.ANOMALY:
            binary = list(task.metrics)
        if binary and len(self.labels) > 2:
            advice = "; use f1_macro or f1_weighted" if task.kind is Kind.CLASSIFICATION else ""
            message = f"{binary[0]} needs two classes, and the target has {len(self.labels)}"
            raise AuthorError(Problem("task.toml", "metrics", message + advice))
        if task.positive is not None:
            code = self.code(task.positive)
            message = f'"{task.positive}" is none of the classes {self.listing()}'
        else:
            # Among anomalies, -1 is scikit-learn's outlier but another author's normal row.
            usual = [{0, 1}] if task.kind is Kind.ANOMALY else [{0, 1}, {-1, 1}]
            code = self.code(1) if set(self.labels) in usual else None
            if code is None and not binary:
                code = self.known - 1
            message = f"name the positive class, one of {self.listing()}"
        if code is None:
            raise AuthorError(Problem("task.toml", "positive", message))
        return code


def _name(label: object) -> str:
    return str(int(label) if isinstance(label, float) and label.is_integer() else label)
