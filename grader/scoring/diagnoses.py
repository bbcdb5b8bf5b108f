"""Naming a model's weakness. Only training and public rows are looked at, and no value is quoted
that the report doesn't show anyway."""

from dataclasses import dataclass

import numpy as np

from grader.contract import Diagnosis, Kind, Split
from grader.scoring.catalogue import Metric
from grader.scoring.classes import Classes
from grader.scoring.comparison import Comparison, Truth
from grader.scoring.intervals import Z95, Estimate
from grader.scoring.marks import is_constant, worse_bound
from grader.scoring.rounding import rounded

_OVERFIT_GAP = 0.1  # of the way from the baseline to a perfect score, beyond sampling noise
_HIGH_ACCURACY = 0.7
_IGNORED_RECALL = 0.2
_ENOUGH_ROWS = 5
_DIRECTION = (
    " A higher score must mean a more abnormal row: if you return scikit-learn's "
    "decision_function or score_samples yourself, negate it."
)


@dataclass(frozen=True)
class Evidence:
    """The deciding metric on one set of rows."""

    where: str
    rows: Comparison
    estimate: Estimate
    baseline: float

    @property
    def score(self) -> float:
        return self.estimate.value


def weak_model(metric: Metric, kind: Kind, seen: list[Evidence]) -> Diagnosis | None:
    """Constant on all these rows, or no better than the baseline on the last of them."""
    if all(is_constant(metric, evidence.rows.predictions) for evidence in seen):
        return Diagnosis(
            "constant",
            "Your model predicts the same for every row",
            "A prediction that ignores the features is what the baseline makes, so it earns no "
            "mark. Check that the model is fitted on the features, that it isn't regularised "
            "until nothing is left, and that no placeholder from the starter file remains.",
            topic="baselines",
        )
    last = seen[-1]
    if metric.gain(last.score, last.baseline) > 1e-12 * abs(last.baseline):
        return None
    direction = _DIRECTION if kind is Kind.ANOMALY else ""
    return Diagnosis(
        "no_better_than_baseline",
        "Your model is no better than the baseline",
        f"On the {last.where} rows its {metric.phrase} is {_shown(metric, last.score)}, and "
        f"predicting the same for every row gives {_shown(metric, last.baseline)}. Check that the "
        "features are prepared in the same way for fitting and for predicting and that the rows "
        f"keep their order, then start again from a simple model.{direction}",
        topic="baselines",
    )


def overfitting(
    metric: Metric, split: Split, train: Evidence, public: Evidence
) -> Diagnosis | None:
    at_best, trained = public.estimate.bounds(Z95)[metric.higher_is_better], train.score
    if split.time or split.group:  # one stretch, or a few groups, may be easy by luck
        trained = worse_bound(metric, train.estimate, Z95)
    on_train = _skill(metric, trained, train.baseline)
    on_public = _skill(metric, at_best, public.baseline)
    if on_train is None or on_public is None or on_train - max(on_public, 0) < _OVERFIT_GAP:
        return None
    if metric.gain(trained, at_best) <= 0:
        return None
    title, cause = "Your model overfits", "It has learnt the noise of the training rows."
    tools, folds = "cross_val_score", "5"
    if split.time:
        title += ", or the data changes over time"
        cause = "It has learnt their noise, or a pattern that does not last."
        tools, folds = f"TimeSeriesSplit, {tools}", "TimeSeriesSplit()"
    elif split.group:
        cause = f"It has learnt their noise, or what is peculiar to each {split.group}."
        tools, folds = f"GroupKFold, {tools}", f"GroupKFold(), groups=X[{split.group!r}]"
    return Diagnosis(
        "overfitting",
        title,
        f"Its {metric.phrase} is {_shown(metric, train.score)} on the rows it was trained on but "
        f"{_shown(metric, public.score)} on new ones, a gap too wide to be chance. {cause} Try a "
        "simpler or more regularised model, and compare candidates by cross-validation rather "
        "than by their training score.",
        f"from sklearn.model_selection import {tools}\n\n"
        f"print(cross_val_score(model, X, y, cv={folds}).mean())",
        "overfitting",
    )


def ignored_minority(
    classes: Classes, trained_on: Truth, public: Comparison, train: Comparison | None
) -> Diagnosis | None:
    if public.table.trace() < _HIGH_ACCURACY * len(public.truth):
        return None
    sizes = trained_on.support[: classes.known]
    for code in np.argsort(sizes, kind="stable").tolist():
        if 2 * sizes[code] > sizes.max():
            break
        rows = public if public.truth.support[code] >= _ENOUGH_ROWS else train
        if rows is None or rows.truth.support[code] < _ENOUGH_ROWS:
            continue
        if rows.table[code, code] <= _IGNORED_RECALL * rows.truth.support[code]:
            return Diagnosis(
                "ignored_minority",
                "Accuracy is high, but a rare class is ignored",
                f'The class "{classes.names[code]}" is {100 * sizes[code] / sizes.sum():.2g}% of '
                "the training rows, and your model finds few or none of them. Accuracy hides "
                "that, because the common class carries it. Weight the classes, resample the "
                "training rows or lower the threshold, and watch recall and F1.",
                'LogisticRegression(class_weight="balanced")',
                "imbalance",
            )
    return None


def scaled_target(kind: Kind, rows: Comparison) -> Diagnosis | None:
    """Predictions that rise and fall with the target, but on another scale."""
    if kind is not Kind.REGRESSION or len(rows.truth) < _ENOUGH_ROWS:
        return None
    actual, predicted = rows.truth.deviations, rows.predictions.values
    centre = float(predicted.mean())
    moved = predicted - centre
    spread, own_spread, error = (
        float(values @ values / len(values)) ** 0.5 for values in (actual, moved, rows.residuals)
    )
    if not spread * own_spread or actual @ moved / len(moved) < 0.5 * spread * own_spread:
        return None
    centred = abs(centre) < 0.3 * own_spread
    standardised = centred and 0.5 < own_spread < 1.2 and spread > 5
    resized = not 1 / 3 < own_spread / spread < 3
    off_centre = abs(float(rows.residuals.mean())) > 0.5 * spread
    if not (standardised or (error > spread and off_centre and (resized or centred))):
        return None
    logged = not centred and _near_logarithm(rows, centre)
    undo = "func=np.log, inverse_func=np.exp" if logged else "transformer=StandardScaler()"
    helper = "import numpy as np" if logged else "from sklearn.preprocessing import StandardScaler"
    return Diagnosis(
        "scaled_target",
        "Your predictions are not in the target's units",
        "They rise and fall with the target, but on another scale. It looks as if you "
        f"{'took the logarithm of' if logged else 'scaled'} the target and didn't turn the "
        "predictions back. Let the model do both, and fit it on the target as it is. If you left "
        "the target alone, check that the features reach the model in the order and on the scale "
        "that it was trained on.",
        f"{helper}\nfrom sklearn.compose import TransformedTargetRegressor\n\n"
        f"model = TransformedTargetRegressor(model, {undo})",
        "scaling",
    )


def _near_logarithm(rows: Comparison, centre: float) -> bool:
    actual = rows.truth.values
    return bool(actual.min() > 0 and abs(np.log(actual).mean() - centre) < 0.3)


def _skill(metric: Metric, score: float, baseline: float) -> float | None:
    """0 at the baseline and 1 at a perfect score."""
    room = metric.gain(metric.perfect, baseline)
    return metric.gain(score, baseline) / room if room > 0 else None


def _shown(metric: Metric, value: float) -> str:
    return f"{rounded(metric.key, value):,.12g}"
