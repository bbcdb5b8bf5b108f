"""The statistics of a test. Pure rules, with sample variances throughout."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import floor, sqrt
from statistics import correlation, fmean, median, stdev, variance
from typing import NamedTuple

from courseware.analysis.findings import Distribution, Reliability

BINS = 10


class Marked(NamedTuple):
    points: Fraction
    earned: Fraction


def distribution(shares: Sequence[Fraction]) -> Distribution | None:
    if not shares:
        return None
    bins = [0] * BINS
    for share in shares:
        bins[min(BINS - 1, max(0, floor(share * BINS)))] += 1
    deviation = stdev(map(float, shares)) if len(shares) > 1 else None
    return Distribution(len(shares), fmean(shares), float(median(shares)), deviation, tuple(bins))


def discrimination(item: Sequence[float], rest: Sequence[float]) -> float | None:
    """The correlation of the marks for a question with those for the rest of the paper."""
    return correlation(item, rest) if len(set(item)) > 1 and len(set(rest)) > 1 else None


def reliability(papers: Sequence[Mapping[int, Marked]]) -> Reliability | None:
    """Cronbach's alpha, over the places that carry the same points on every paper."""
    if len(papers) < 2:
        return None
    places = [
        place
        for place, (points, _) in papers[0].items()
        if points and all(place in paper and paper[place].points == points for paper in papers)
    ]
    spread = variance(sum((paper[p].earned for p in places), Fraction(0)) for paper in papers)
    if len(places) < 2 or not spread:
        return None
    within = sum(variance(paper[place].earned for paper in papers) for place in places)
    alpha = Fraction(len(places), len(places) - 1) * (1 - within / spread)
    points = sum(papers[0][place].points for place in places)
    return Reliability(len(places), float(alpha), sqrt(spread * (1 - alpha)) / float(points))
