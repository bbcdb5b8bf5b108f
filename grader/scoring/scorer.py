"""Scoring one task's submissions. All that depends on the task alone is done once, here."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from grader.contract import Anchors, AuthorError, Diagnosis, Kind, Problem, Score, Standing, Task
from grader.datasets.dataset import Dataset
from grader.scoring import checks, dependence, diagnoses, marks, pictures
from grader.scoring.catalogue import METRICS, needs_probabilities
from grader.scoring.chances import as_probabilities, no_probabilities
from grader.scoring.classes import Classes
from grader.scoring.comparison import Comparison, Truth
from grader.scoring.intervals import Z95, Estimate
from grader.scoring.metrics import formula
from grader.scoring.points import coordinates
from grader.scoring.predictions import PredictionError, Predictions
from grader.scoring.rounding import rounded, rounded_anchors, rounded_standing

SIDES = ("public", "private")


@dataclass(frozen=True)
class Scored:
    train: dict[str, float]  # rounded, as are `public` and the diagnoses
    public: Standing
    private: Standing
    metrics: dict[str, dict[str, float]]  # unrounded: train, public, private and hidden
    diagnoses: tuple[Diagnosis, ...]


class Scorer:
    def __init__(self, task: Task, dataset: Dataset, reference: Predictions | None = None) -> None:
        self.task = task
        self.metric = METRICS[task.metrics[0]]
        self._supervised = task.kind in (Kind.REGRESSION, Kind.CLASSIFICATION)
        self._formulas = {key: formula(key) for key in task.metrics}
        train, hidden = dataset.train_labels, dataset.hidden_labels
        self.classes = None
        if task.kind is not Kind.REGRESSION and train is not None and hidden is not None:
            self.classes = Classes(task, train, hidden)
        public = dataset.public
        self._rows = {"public": np.flatnonzero(public), "private": np.flatnonzero(~public)}
        self._trained_on = self._truth(dataset, dataset.train_features, train)
        everything = self._truth(dataset, dataset.hidden_features, hidden)
        self._truths = {
            "train": self._trained_on.take(dataset.sample),
            **{side: everything.take(rows) for side, rows in self._rows.items()},
            "hidden": everything,
        }
        # The constant is chosen on all training rows, as the student's model was.
        constant = marks.best_constant(self.metric, task.kind, self._trained_on)
        self._train_baseline = marks.constant_score(self.metric, self._truths["train"], constant)
        self._anchors = {side: self.anchors(side, reference) for side in SIDES}
        for side, span in self._anchors.items():
            if marks.is_empty(self.metric, span):
                raise AuthorError(Problem("reference.py", "", self._empty_span(side)))

    @property
    def public_anchors(self) -> Anchors:
        return rounded_anchors(self.task, self._anchors["public"])

    def read(
        self, values: object, rows: int, probabilities: object = None, classes: object = None
    ) -> Predictions:
        """Check a model's output. With probabilities, `values` may be None for the likeliest."""
        kind = self.task.kind
        if kind is Kind.CLASSIFICATION:
            return self._read_classes(values, rows, probabilities, classes)
        column = checks.as_column(values, rows, labels=False)
        read = checks.as_clusters if kind is Kind.CLUSTERING else checks.as_numbers
        return Predictions(read(column))

    def train_scores(self, train: Predictions) -> dict[str, float]:
        return self._shown_of_train(_values(self._estimates(self.compare("train", train))))

    def open_diagnosis(self, train: Predictions) -> Diagnosis | None:
        """Why a supervised model is no better than the baseline on its own training rows."""
        if not self._supervised or self._train_baseline == self.metric.perfect:
            return None
        rows = self.compare("train", train)
        seen = self._evidence("train", rows, self._formulas[self.metric.key](rows))
        weak = diagnoses.weak_model(self.metric, self.task.kind, [seen])
        return weak and (diagnoses.scaled_target(self.task.kind, rows) or weak)

    def score(self, hidden: Predictions, train: Predictions | None = None) -> Scored:
        given = {"train": train, **dict.fromkeys((*SIDES, "hidden"), hidden)}
        rows = {name: self.compare(name, part) for name, part in given.items() if part is not None}
        estimates = {name: self._estimates(compared) for name, compared in rows.items()}
        metrics = {name: _values(estimates.get(name, {})) for name in given}
        public, private = (self._standing(side, rows[side], estimates[side]) for side in SIDES)
        seen: dict[str, diagnoses.Evidence] = {
            name: self._evidence(name, rows[name], estimates[name][self.metric.key])
            for name in (("train", "public") if self._supervised else ("public",))
            if name in rows
        }
        found = self._diagnose(seen, full_marks=public.mark == 1)
        shown = self._shown_of_train(metrics["train"])
        return Scored(shown, rounded_standing(self.task, public), private, metrics, found)

    def estimate(self, side: str, hidden: Predictions) -> Estimate:
        """The deciding metric, with the noise of independent rows, which sets full marks.

        What rows have in common moves a submission and the reference alike, so it excuses nothing.
        """
        return self._formulas[self.metric.key](self.compare(side, hidden))

    def compare(self, name: str, predictions: Predictions) -> Comparison:
        """The predictions beside the truth, on the train, public, private or hidden rows."""
        whole = self._truths["train" if name == "train" else "hidden"]
        wants_codes = self.task.kind in (Kind.CLASSIFICATION, Kind.CLUSTERING)
        if len(predictions) != len(whole) or wants_codes != (predictions.values.dtype.kind == "i"):
            message = "These predictions were made for other data or another kind of task."
            raise PredictionError("other_data", message, message)
        if predictions.probabilities is None and needs_probabilities(self.task):
            raise no_probabilities()
        part = predictions.take(self._rows[name]) if name in self._rows else predictions
        return Comparison(self._truths[name], part)

    def anchors(self, side: str, reference: Predictions | None) -> Anchors:
        floor = marks.baseline(self.metric, self.task.kind, self._truths[side])
        estimate = None if reference is None else self.estimate(side, reference)
        return marks.anchors(self.metric, floor, estimate, self.task.thresholds)

    def _empty_span(self, side: str) -> str:
        return (
            f"on the {len(self._truths[side]):,} {side} rows, the reference's {self.metric.phrase} "
            "less its sampling noise is no better than a constant prediction's, so no mark can be "
            "earned; improve the reference, hide more rows, or set [thresholds]"
        )

    def _truth(self, dataset: Dataset, features: pd.DataFrame, labels: Any) -> Truth:
        unlabelled = any(not METRICS[key].needs_target for key in self.task.metrics)
        points = coordinates(dataset.train_features, features) if unlabelled else None
        bundles = dependence.bundles(self.task.split, features)
        if self.classes:
            codes = self.classes.encode(labels)
            return Truth(codes, len(self.classes.labels), self.classes.positive, points, bundles)
        values = np.zeros(len(features)) if labels is None else labels.to_numpy(np.float64)
        return Truth(values, features=points, bundles=bundles)

    def _read_classes(self, values: object, rows: int, raw: object, order: object) -> Predictions:
        assert self.classes is not None
        codes = chances = None
        if values is not None or raw is None:
            codes = checks.as_classes(checks.as_column(values, rows, labels=True), self.classes)
            if not needs_probabilities(self.task):
                return Predictions(codes)
        chances = as_probabilities(raw, rows, order, self.classes)
        return Predictions(chances.argmax(axis=1) if codes is None else codes, chances)

    def _estimates(self, rows: Comparison) -> dict[str, Estimate]:
        return {
            key: dependence.widened(measure(rows), measure, rows)
            for key, measure in self._formulas.items()
        }

    def _shown_of_train(self, values: dict[str, float]) -> dict[str, float]:
        """Without supervision the training labels are secret, and so is any score against them."""
        return {
            key: rounded(key, value)
            for key, value in values.items()
            if self._supervised or not METRICS[key].needs_target
        }

    def _standing(self, side: str, rows: Comparison, estimates: dict[str, Estimate]) -> Standing:
        span, kind = self._anchors[side], self.task.kind
        fewest = pictures.FEWEST_PUBLIC if side == "public" else 1
        constant = marks.is_constant(self.metric, rows.predictions)
        classes = self.classes if kind is Kind.CLASSIFICATION else None
        return Standing(
            len(rows.truth),
            {key: Score(found.value, *found.bounds(Z95)) for key, found in estimates.items()},
            span,
            marks.mark(estimates[self.metric.key].value, span, constant=constant),
            pictures.confusion(rows, classes, fewest) if classes else None,
            pictures.residual_bins(rows, fewest) if kind is Kind.REGRESSION else (),
        )

    def _evidence(self, name: str, rows: Comparison, estimate: Estimate) -> diagnoses.Evidence:
        if name == "train":
            return diagnoses.Evidence("training", rows, estimate, self._train_baseline)
        return diagnoses.Evidence(name, rows, estimate, self._anchors[name].baseline)

    def _diagnose(
        self, seen: dict[str, diagnoses.Evidence], *, full_marks: bool
    ) -> tuple[Diagnosis, ...]:
        train, public = seen.get("train"), seen["public"]
        found = [
            diagnoses.scaled_target(self.task.kind, (train or public).rows),
            diagnoses.weak_model(self.metric, self.task.kind, list(seen.values())),
        ]
        # A forest fits its training rows closely and may still be best.
        if train and not full_marks:
            found.append(diagnoses.overfitting(self.metric, self.task.split, train, public))
        if self.classes and self._supervised:
            own = train.rows if train else None
            found.append(
                diagnoses.ignored_minority(self.classes, self._trained_on, public.rows, own)
            )
        return tuple(filter(None, found))


def _values(estimates: dict[str, Estimate]) -> dict[str, float]:
    return {key: estimate.value for key, estimate in estimates.items()}
