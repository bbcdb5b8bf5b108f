"""Faults in a task's data that would make its marks unfair or meaningless."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from grader.contract import Kind, Task
from grader.datasets.dataset import Dataset
from grader.datasets.findings import Finding, Severity
from grader.datasets.leaks import LeakGauge
from grader.datasets.splits import as_times

BLOCKS, WARNS = Severity.BLOCKS, Severity.WARNS
FEWEST_ROWS = 10  # public or private; below it, scores all but spell out single labels
_LEAK_ROWS = 20_000
_MOST_CATEGORIES = 100
_TOLERABLE_SHARED = 0.05


def audit_data(task: Task, dataset: Dataset) -> tuple[Finding, ...]:
    checks = (
        _tiny_sides,
        _leaks,
        _shared_rows,
        _missing_classes,
        _novelties,
        _numbers_as_text,
        _lookalike_classes,
        _broken_split,
    )
    return tuple(finding for check in checks for finding in check(task, dataset))


def _tiny_sides(task: Task, dataset: Dataset) -> Iterator[Finding]:
    for side, mask in (("public", dataset.public), ("private", ~dataset.public)):
        if (rows := int(mask.sum())) < FEWEST_ROWS:
            message = (
                f"There are only {rows} {side} rows; a score needs at least {FEWEST_ROWS}. Add "
                "rows, or change the shares in [split]."
            )
            yield Finding("too_few_rows", BLOCKS, message, side)


def _leaks(task: Task, dataset: Dataset) -> Iterator[Finding]:
    if dataset.train_labels is None or dataset.hidden_labels is None:
        return
    labels = pd.concat([dataset.train_labels, dataset.hidden_labels], ignore_index=True)
    if len(labels) < 2 * FEWEST_ROWS:
        return
    # Shuffled, or the file's own order would pass for knowledge among equal values.
    rows = np.random.default_rng(0).permutation(len(labels))[:_LEAK_ROWS]
    by_class = task.kind is not Kind.REGRESSION
    gauge = LeakGauge(labels.iloc[rows], classes=by_class)
    certain, likely = (0.005, 0.03) if by_class else (0.0005, 0.005)
    supervised = task.kind in (Kind.REGRESSION, Kind.CLASSIFICATION)
    for name, known in dataset.train_features.items():
        column = pd.concat([known, dataset.hidden_features[name]], ignore_index=True).iloc[rows]
        unexplained = gauge.unexplained(column)
        if unexplained > likely:
            continue
        # A lone feature is meant to be the answer, and clusters may well lie apart on one axis.
        is_label = column.nunique(dropna=False) <= labels.nunique()
        meant = dataset.train_features.shape[1] == 1 if supervised else not is_label
        message = (
            f'"{name}" alone gives the target away{" almost" if unexplained > certain else ""} '
            "exactly. If it is made from the target, or wouldn't be known when the prediction is "
            "needed, remove it."
        )
        severity = BLOCKS if unexplained <= certain and not meant else WARNS
        yield Finding("target_leak", severity, message, str(name))


def _shared_rows(task: Task, dataset: Dataset) -> Iterator[Finding]:
    train = _fingerprints(dataset.train_features, dataset.train_labels)
    shared = _fingerprints(dataset.hidden_features, dataset.hidden_labels).isin(train)
    if not shared.any():
        return
    # A few columns of categories repeat by nature; only rows that could all differ are copies.
    variety = np.log(dataset.train_features.head(_LEAK_ROWS).nunique(dropna=False)).sum()
    copies = variety > np.log(100 * len(train)) or train.nunique() > 0.9 * len(train)
    message = (
        f"{shared.sum():,} of the {len(shared):,} hidden rows are training rows too, so a model "
        "that memorises is rewarded. Remove the repeats, or keep them together with split.group."
    )
    severity = BLOCKS if copies and shared.mean() > _TOLERABLE_SHARED else WARNS
    yield Finding("shared_rows", severity, message)


def _fingerprints(features: pd.DataFrame, labels: pd.Series[Any] | None) -> pd.Series[Any]:
    return pd.util.hash_pandas_object(pd.concat([features, labels], axis=1), index=False)


def _missing_classes(task: Task, dataset: Dataset) -> Iterator[Finding]:
    train, hidden = dataset.train_labels, dataset.hidden_labels
    if task.kind is Kind.REGRESSION or train is None or hidden is None:
        return
    sides = {
        "training": train,
        "public": hidden[dataset.public],
        "private": hidden[~dataset.public],
    }
    present = {side: set(labels.unique().tolist()) for side, labels in sides.items()}
    everywhere = set().union(*present.values())
    if len(everywhere) < 2:
        yield Finding("missing_class", BLOCKS, "The target has only one class.", task.target)
    for side, found in present.items():
        if missing := everywhere - found:
            if side == "training":  # a detector may well be trained on normal rows alone
                if task.kind is Kind.ANOMALY:
                    continue
                severity = BLOCKS if task.kind is Kind.CLASSIFICATION else WARNS
            else:
                severity = BLOCKS if len(found) < 2 else WARNS
            message = (
                f"The {side} rows have no {_listing(missing)}. Add rows of it, merge it with "
                "another class, or change [split]."
            )
            yield Finding("missing_class", severity, message, side)


def _novelties(task: Task, dataset: Dataset) -> Iterator[Finding]:
    for name, known in dataset.train_features.items():
        hidden = dataset.hidden_features[name]
        if hidden.hasnans and not known.hasnans:
            message = (
                f'"{name}" has gaps in {hidden.isna().sum():,} hidden rows and none in the '
                "training rows, so a sound model could fail with no warning. Fill those gaps, or "
                "let the training rows have some."
            )
            yield Finding("hidden_gaps", BLOCKS, message, str(name))
        if known.dtype.kind != "O" or name in (task.split.group, task.split.time):
            continue
        seen = set(known.dropna().unique())
        is_category = len(seen) <= min(_MOST_CATEGORIES, known.count() / 2)
        if is_category and (unseen := set(hidden.dropna().unique()) - seen):
            message = (
                f'"{name}" has {_listing(unseen)} in hidden rows only. A model that refuses '
                "unknown categories will fail; say so in the prompt, or merge the rare ones."
            )
            yield Finding("hidden_categories", WARNS, message, str(name))


def _numbers_as_text(task: Task, dataset: Dataset) -> Iterator[Finding]:
    for name, column in dataset.train_features.items():
        if not isinstance(column.dtype, pd.StringDtype):
            continue
        values = column.head(_LEAK_ROWS).dropna()
        if values.str.fullmatch(r"\D{0,3}\d[\d., ]{0,30}\D{0,8}").mean() > 0.8:
            odd = values[pd.to_numeric(values, errors="coerce").isna()]
            if len(odd) < len(values) or values.str.match(r"\W?\d").all():
                message = (
                    f'"{name}" looks like numbers but reaches students as text, because of '
                    f"{_listing(odd.unique())}. Unless cleaning it is part of the task, correct it."
                )
                yield Finding("numbers_as_text", WARNS, message, str(name))


def _lookalike_classes(task: Task, dataset: Dataset) -> Iterator[Finding]:
    train, hidden = dataset.train_labels, dataset.hidden_labels
    if train is None or hidden is None or not isinstance(train.dtype, pd.StringDtype):
        return
    labels = pd.concat([train, hidden]).drop_duplicates()
    plain = labels.str.normalize("NFKC").str.casefold().str.strip(" .")
    if alike := labels[plain.duplicated(keep=False).to_numpy()].tolist():
        message = (
            f"{_listing(alike)} count as different classes. If they are one, spell it one way."
        )
        yield Finding("lookalike_classes", WARNS, message, task.target)


def _broken_split(task: Task, dataset: Dataset) -> Iterator[Finding]:
    """Only an author's own pair of files can break the rule that its [split] names."""
    if name := task.split.group:
        both = set(dataset.train_features[name].unique()) & set(dataset.hidden_features[name])
        if both:
            message = f"Training and hidden rows share the groups {_listing(both)}."
            yield Finding("shared_groups", BLOCKS, message, name)
    if name := task.split.time:
        last, first = dataset.train_features[name].tail(1), dataset.hidden_features[name].head(1)
        times = as_times(pd.concat([last, first]))
        if times[1] < times[0]:
            message = (
                f"Hidden rows start at {first.iloc[0]}, before the training rows end at "
                f"{last.iloc[0]}, so a model can look ahead."
            )
            yield Finding("overlapping_times", BLOCKS, message, name)


def _listing(values: Iterable[object]) -> str:
    names = sorted(map(str, values))
    shown = ", ".join(f'"{name:.40}"' for name in names[:5])
    return shown + (f" and {len(names) - 5:,} more" if len(names) > 5 else "")
