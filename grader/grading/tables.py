"""A file of predictions in place of code: one row for each released row. No sandbox is needed.

MATLAB writes no header, R adds row names and pandas an index, so each of those is optional. Rows
count in their order, unless a column of row numbers or of identifiers says otherwise.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from grader.contract import Kind, Mode, Report, Result, Status
from grader.datasets import spellings
from grader.datasets.limits import TableError, TableLimits
from grader.datasets.rows import read_rows
from grader.grading import model_runs
from grader.grading.limits import MAX_FILE_BYTES, Refused
from grader.grading.prepared import Prepared
from grader.scoring.catalogue import needs_probabilities
from grader.scoring.predictions import PredictionError

LIMITS = TableLimits(MAX_FILE_BYTES, 100 * 1024**2, rows=2_000_000, columns=2_000, cells=5_000_000)
_NAMES = ("prediction", "predictions", "predicted", "pred", "y_pred", "y_hat", "yhat", "score")

Columns = list[tuple[str, list[str]]]


def grade(prepared: Prepared, content: bytes, mode: Mode) -> Result:
    features, labels = prepared.dataset.hidden_features, _labels(prepared)
    try:
        columns = _in_order(_read_columns(content, len(features), labels), features)
        probabilities = classes = None
        if needs_probabilities(prepared.task):
            columns, probabilities, classes = _take_probabilities(columns, labels)
        if columns or probabilities is None or classes is None:
            cells = _choose(columns, prepared.task.target)
            named = prepared.task.kind is Kind.CLUSTERING  # any names will do
            values = _text(cells) if named else _values(cells, labels)
        else:
            values = classes[probabilities.argmax(axis=1)]
        hidden = prepared.scorer.read(values, len(features), probabilities, classes)
    except (TableError, spellings.AmbiguousError) as error:
        raise Refused(f"This file can't be read: {error}.") from None
    except PredictionError as error:
        raise Refused(error.message) from None
    if mode is Mode.CHECK:
        return Result(Report(Status.CHECKED, "Your file has the right form. No attempt was used."))
    return model_runs.score(prepared, Report(Status.SCORED), hidden, None)


def _labels(prepared: Prepared) -> dict[str, Any]:
    """The classes of the training rows, by their spelling."""
    labels = prepared.dataset.train_labels
    if labels is None or prepared.task.kind is not Kind.CLASSIFICATION:
        return {}
    return {str(label): label for label in sorted(labels.unique().tolist())}


def _read_columns(content: bytes, expected: int, labels: dict[str, Any]) -> Columns:
    table = read_rows(content, LIMITS)
    lines = [table.header, *(row.cells for row in table.rows)]
    if len(lines) == 1 and len(lines[0]) == expected:  # MATLAB writes a row vector so
        return [("", list(lines[0]))]
    known = {label.casefold() for label in labels}

    def is_data(cells: Sequence[str]) -> bool:
        return all(c.casefold() in known or spellings.decimal_marks([c]) for c in cells[-1:])

    def is_header(at: int) -> bool:
        named = [cell for cell in lines[at] if cell]
        if len(lines) - at <= expected:  # too few rows, unless this is one of them
            return at == 0 and not is_data(lines[0]) and all(map(is_data, lines[1:2]))
        numbered = named == [str(n) for n in range(len(named))]  # as pandas names unnamed columns
        one_over = len(lines) - at == expected + 1
        return not all(is_data([cell]) for cell in lines[at][:1] + lines[at][-1:]) or (
            one_over and (numbered or (len(named) > 1 and set(named) == set(labels)))
        )

    start = next(at for at in range(len(lines) + 1) if at in (len(lines), 20) or not is_header(at))
    if len(lines) - start != expected:
        raise Refused(
            f"This file has {len(lines) - start:,} rows of predictions, and {expected:,} were "
            "expected: one for each row of the released features, in the same order."
        )
    header = lines[start - 1] if start else ("",) * len(lines[0])
    return [(name, [cells[i] for cells in lines[start:]]) for i, name in enumerate(header)]


def _in_order(columns: Columns, features: pd.DataFrame) -> Columns:
    """Put the rows in the released order, and drop the columns that only say which row is which."""
    count, order = len(features), None
    if columns[0][0] not in features and columns[0][0].casefold() not in _NAMES:
        for first in (0, 1):
            numbers = [str(number) for number in range(first, first + count)]
            # On its own, a shuffled column of these could be ranks.
            if columns[0][1] == numbers or (columns[1:] and set(columns[0][1]) == set(numbers)):
                order, columns = pd.Index(columns[0][1]).get_indexer(pd.Index(numbers)), columns[1:]
                break
    for name, cells in columns:
        if name in features and features[name].dtype.kind != "f" and features[name].is_unique:
            keys = pd.Index(features[name].astype(str))
            if set(cells) != set(keys):
                raise Refused(f'The column "{name}" does not hold the values that were released.')
            order = pd.Index(cells).get_indexer(keys)
            break
    kept = [(name, cells) for name, cells in columns if name not in features]
    return kept if order is None else [(name, [cells[i] for i in order]) for name, cells in kept]


def _take_probabilities(columns: Columns, labels: dict[str, Any]) -> tuple[Columns, Any, Any]:
    named = dict(columns)
    if not all(label in named for label in labels):
        wanted = ", ".join(f'"{label}"' for label in list(labels)[:12])
        raise Refused(
            f"This task scores probabilities. Give a column for each class, headed {wanted}."
        )
    table = [_values(named[label], {}) for label in labels]
    rest = [(name, cells) for name, cells in columns if name not in labels]
    return rest, np.column_stack(table), np.array(list(labels.values()), dtype=object)


def _choose(columns: Columns, target: str) -> list[str]:
    if not columns:
        raise Refused("This file holds row numbers or features, but no column of predictions.")
    named = [cells for name, cells in columns if name.casefold() in (target.casefold(), *_NAMES)]
    if len(columns) == 1 or len(named) == 1:
        return (named or [columns[0][1]])[0]
    raise Refused(
        f"This file has {len(columns)} columns that could be the predictions. Head the right one "
        '"prediction". If those are decimal commas, add that header above the single column.'
    )


def _text(cells: list[str]) -> np.ndarray:
    return np.array([None if cell in spellings.GAPS else cell for cell in cells], dtype=object)


def _values(cells: list[str], labels: dict[str, Any]) -> np.ndarray:
    if any(isinstance(label, str) for label in labels.values()):
        return _text(cells)
    present = np.array([cell not in spellings.GAPS for cell in cells])
    digits = {word: str(int(truth)) for word, truth in spellings.TRUTHS.items()}
    written = [digits.get(cell.lower(), cell) for cell in np.array(cells, object)[present]]
    numbers = spellings.to_numbers(written, None) if written else np.zeros(0)
    if numbers is None:
        odd = next((cell for cell in written if not spellings.decimal_marks([cell])), written[0])
        raise Refused(f"Numbers were expected, and this file holds {odd[:40]!r}.")
    values = np.full(len(cells), np.nan)
    values[present] = numbers
    return values
