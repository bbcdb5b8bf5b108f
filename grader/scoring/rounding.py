"""What a student sees before release is rounded, so that its digits can't spell out labels.

Rounding is to significant digits. With a fixed number of decimals, one enormous prediction would
push a single row's value into the digits that are shown.
"""

from dataclasses import replace

from grader.contract import Anchors, Score, Standing, Task
from grader.scoring.catalogue import METRICS

DIGITS = 3


def rounded(key: str, value: float) -> float:
    # A score out of 1 would otherwise gain decimals near 0; a loss is in the target's own unit.
    if METRICS[key].higher_is_better and abs(value) < 1:
        return round(value, DIGITS) + 0.0
    return float(f"{value:.{DIGITS}g}")


def rounded_anchors(task: Task, span: Anchors) -> Anchors:
    key = task.metrics[0]
    floor, reference = rounded(key, span.baseline), _optional(key, span.reference)
    if task.thresholds:
        return replace(span, baseline=floor, reference=reference)
    return Anchors(floor, reference, floor, _optional(key, span.full))


def rounded_standing(task: Task, standing: Standing) -> Standing:
    return replace(
        standing,
        scores={
            key: Score(rounded(key, s.value), _optional(key, s.low), _optional(key, s.high))
            for key, s in standing.scores.items()
        },
        anchors=standing.anchors and rounded_anchors(task, standing.anchors),
        mark=None if standing.mark is None else round(standing.mark, 2),
    )


def _optional(key: str, value: float | None) -> float | None:
    return None if value is None else rounded(key, value)
