"""The geometry of a result's pictures, from stored numbers. Positions are in per cent."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

from grader.contract import Confusion, ResidualBin, Standing
from grader.scoring.catalogue import METRICS

SHADES = 4


@dataclass(frozen=True)
class Scale:
    """A score between the baseline and the reference, with better always to the right."""

    baseline: float
    reference: float | None
    full: float | None
    score: float
    low: float
    high: float
    off: bool  # the score lies beyond the picture


def scale(metric: str, standing: Standing) -> Scale | None:
    anchors, score = standing.anchors, standing.scores.get(metric)
    if anchors is None or score is None:
        return None
    ends = [anchors.reference, anchors.full, METRICS[metric].perfect]
    best = next(value for value in ends if value is not None)
    if METRICS[metric].gain(best, anchors.baseline) <= 0:
        return None

    def exact(value: float) -> float:
        return 16 + 66 * (value - anchors.baseline) / (best - anchors.baseline)

    def at(value: float | None) -> float | None:
        return None if value is None else round(min(98, max(2, exact(value))), 2)

    middle = at(score.value) or 0
    low, high = sorted((at(score.low) or middle, at(score.high) or middle))
    off = not 2 <= exact(score.value) <= 98
    return Scale(16, at(anchors.reference), at(anchors.full), middle, low, high, off)


@dataclass(frozen=True)
class Bar:
    x: float
    y: float
    width: float
    height: float
    bin: ResidualBin


@dataclass(frozen=True)
class Histogram:
    bars: list[Bar]
    low: float
    high: float


def histogram(bins: Sequence[ResidualBin]) -> Histogram | None:
    """Bins may differ in width, so a bar's area shows its count."""
    if not any(each.count for each in bins):
        return None
    reach = max(abs(bins[0].low), abs(bins[-1].high))
    densities = [each.count / (each.high - each.low) for each in bins]
    bars = []
    for each, density in zip(bins, densities, strict=True):
        left, width = 50 + 50 * each.low / reach, 50 * (each.high - each.low) / reach
        height = round(92 * density / max(densities), 2)
        bars.append(
            Bar(round(left + 0.25, 2), round(100 - height, 2), round(width - 0.5, 2), height, each)
        )
    return Histogram(bars, -reach, reach)


def shaded(confusion: Confusion) -> list[tuple[str, list[tuple[int, str]]]]:
    """Each actual class with its counts, shaded by their share of the row."""

    def cells(row: int, counts: Sequence[int]) -> list[tuple[int, str]]:
        total = sum(counts) or 1
        return [
            (count, f"{'hit' if column == row else 'miss'}-{ceil(SHADES * count / total)}")
            for column, count in enumerate(counts)
        ]

    rows = enumerate(zip(confusion.labels, confusion.counts, strict=True))
    return [(label, cells(row, counts)) for row, (label, counts) in rows]


@dataclass(frozen=True)
class Step:
    x: float
    y: float
    from_x: float
    from_y: float
    mark: float


def progress(marks: Sequence[float]) -> list[Step]:
    """Provisional marks in the order they were earned. One alone shows no progress."""
    if len(marks) < 2:
        return []
    spots = [
        (round(14 + 82 * n / (len(marks) - 1), 2), round(90 - 80 * mark, 2))
        for n, mark in enumerate(marks)
    ]
    before = [spots[0], *spots]
    return [Step(*spots[n], *before[n], mark) for n, mark in enumerate(marks)]
