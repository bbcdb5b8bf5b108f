"""The audit before publishing: the data's findings, and whether marks on it would mean anything."""

from collections.abc import Iterator

from grader.contract import Task
from grader.datasets.audit import audit_data
from grader.datasets.dataset import Dataset
from grader.datasets.findings import Finding, Severity
from grader.scoring import marks
from grader.scoring.intervals import Z95
from grader.scoring.predictions import Predictions
from grader.scoring.scorer import SIDES, Scorer


def audit(
    task: Task, dataset: Dataset, reference: Predictions | None = None
) -> tuple[Finding, ...]:
    """Every finding, those that block publishing first. Raises AuthorError as a Scorer does."""
    scorer = Scorer(task, dataset)
    found = [*audit_data(task, dataset), *_thresholds(scorer, reference)]
    if reference is not None:
        found += _reference(scorer, reference)
    elif task.thresholds is None:
        message = "With no reference.py and no [thresholds], submissions get scores but no mark."
        found.append(Finding("no_reference", Severity.WARNS, message))
    return tuple(sorted(found, key=lambda finding: not finding.blocks))


def _reference(scorer: Scorer, reference: Predictions) -> Iterator[Finding]:
    metric = scorer.metric
    severity = Severity.WARNS if scorer.task.thresholds else Severity.BLOCKS
    whole, floor = scorer.estimate("hidden", reference), scorer.anchors("hidden", None).baseline
    if metric.gain(whole.value, floor) <= 1e-12 * abs(floor):
        message = (
            f"The reference's {metric.phrase} on the hidden rows is {whole.value:.4g}, and the "
            f"best constant prediction's is {floor:.4g}. Improve the reference, or check that "
            "the features say something about the target."
        )
        yield Finding("weak_reference", severity, message, "reference.py")
        return
    for side in SIDES:
        span, estimate = scorer.anchors(side, reference), scorer.estimate(side, reference)
        worst = marks.worse_bound(metric, estimate, Z95)
        if metric.gain(worst, span.baseline) > 0:
            continue
        decisive = side == "private" or marks.is_empty(metric, span)
        message = (
            f"The {side} rows are too few to tell the reference from the baseline: its "
            f"{metric.phrase} of {estimate.value:.4g} could be {worst:.4g} by chance, and a "
            f"constant prediction gets {span.baseline:.4g}. Add rows, or raise the shares in "
            "[split]."
        )
        yield Finding("too_few_rows", severity if decisive else Severity.WARNS, message, side)


def _thresholds(scorer: Scorer, reference: Predictions | None) -> Iterator[Finding]:
    given, metric = scorer.task.thresholds, scorer.metric
    if given is None:
        return
    span = scorer.anchors("private", reference)
    if metric.gain(span.baseline, given.zero) > 0:
        message = (
            f"A constant prediction gets {span.baseline:.4g}, which is better than zero = "
            f"{given.zero:g}. Constants still earn nothing, but a model that is nearly one will."
        )
        yield Finding("generous_zero", Severity.WARNS, message, "thresholds.zero")
    if metric.gain(given.full, metric.perfect) > 0:
        message = f"No model can reach full = {given.full:g}: the best is {metric.perfect:g}."
        yield Finding("unreachable_full", Severity.BLOCKS, message, "thresholds.full")
    elif span.reference is not None and metric.gain(given.full, span.reference) > 0:
        message = f"The reference gets {span.reference:.4g}, short of full = {given.full:g}."
        yield Finding("unreachable_full", Severity.WARNS, message, "thresholds.full")
