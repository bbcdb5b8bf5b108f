"""The settings of a task made from a table: what is proposed, and what can't work."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from grader.authoring.proposing.profile import Column, Holds, Profile
from grader.contract import Kind, Limits, Split
from grader.scoring.catalogue import METRICS

KINDS = (Kind.REGRESSION, Kind.CLASSIFICATION, Kind.CLUSTERING, Kind.ANOMALY)
FEW_VALUES = 10  # whole numbers with no more than these are taken as classes
RARE = 0.6  # of an even share, below which accuracy would hide a class
SMALL_TABLE = 600  # rows, below which more are hidden so that scores mean something
_YES = ("1", "true", "yes", "y", "positive")


@dataclass(frozen=True)
class Choices:
    target: str
    kind: Kind
    metric: str
    positive: str | None = None
    split: Split = field(default_factory=Split)
    left_out: tuple[str, ...] = ()
    drop_repeats: bool = False
    seconds: float = Limits().seconds
    reference: str = ""  # a standard model's key; empty for the best


def suited_metrics(kind: Kind, target: Column) -> list[str]:
    return [
        key
        for key, metric in METRICS.items()
        if kind in metric.kinds
        and metric.decides
        and (target.distinct == 2 or not metric.needs_positive)
    ]


def usual_metric(kind: Kind, target: Column) -> str:
    if kind is not Kind.CLASSIFICATION:
        return {Kind.REGRESSION: "rmse", Kind.CLUSTERING: "ari", Kind.ANOMALY: "roc_auc"}[kind]
    counts = [count for _, count in target.commonest]
    if min(counts) >= RARE * sum(counts) / len(counts):
        return "accuracy"
    return "f1" if target.distinct == 2 else "f1_macro"


def _positive(target: Column) -> str | None:
    """The rarer of two classes, unless they are near even and one of them says yes."""
    if target.distinct != 2:
        return None
    labels = [label for label, _ in target.commonest]
    even = usual_metric(Kind.CLASSIFICATION, target) == "accuracy"
    return next((label for label in labels if even and label.lower() in _YES), labels[1])


def likely_target(profile: Profile) -> Column | None:
    usable = [column for column in profile.columns if can_be_target(column)]
    named = [c for c in usable if c.name.lower() in ("target", "label", "class", "y", "outcome")]
    return next(reversed(named or [c for c in usable if not c.identifier]), None)


def can_be_target(column: Column) -> bool:
    return column.distinct > 1 and column.holds not in (Holds.DATES, Holds.TEXT)


def propose(profile: Profile, target: Column) -> Choices:
    """A dated row is usually one to forecast, so a column of many dates makes a time split."""
    classes = target.distinct == 2 or (
        target.holds is Holds.WHOLE_NUMBERS and target.distinct <= FEW_VALUES
    )
    kind = Kind.REGRESSION if target.is_numeric and not classes else Kind.CLASSIFICATION
    others = [column for column in profile.columns if column is not target]
    dated = [c.name for c in others if c.holds is Holds.DATES and not c.gaps and c.distinct >= 20]
    hidden, public = (0.4, 0.33) if profile.rows < SMALL_TABLE else (0.3, 0.3)
    return Choices(
        target=target.name,
        kind=kind,
        metric=usual_metric(kind, target),
        positive=_positive(target),
        split=Split(hidden, public, time=dated[0] if dated else None),
        left_out=tuple(c.name for c in others if c.identifier or c.distinct + bool(c.gaps) < 2),
    )


def faults(profile: Profile, choices: Choices) -> Iterator[str]:
    target, by = profile.column(choices.target), choices.split.time or choices.split.group
    if choices.kind is Kind.REGRESSION and not target.is_numeric:
        yield f"Regression predicts numbers, and “{target.name}” holds {target.holds}."
    if choices.kind is Kind.ANOMALY and target.distinct != 2:
        yield f"Anomalies need a target of two classes, and this one has {target.distinct:,}."
    if choices.metric not in (suited := suited_metrics(choices.kind, target)):
        labels = ", ".join(METRICS[key].label for key in suited)
        yield f"That metric doesn't suit {choices.kind} with this target. Choose from {labels}."
    if by in choices.left_out:
        yield f"The rows are split by “{by}”, so it can't be left out."
    unused = {choices.target, choices.split.group, *choices.left_out}
    if all(column.name in unused for column in profile.columns):
        yield "No column is left to predict the target from."
