"""Putting scores in order, and saying which of them chance alone could swap. Pure rules."""

from collections.abc import Iterable
from operator import itemgetter
from typing import NamedTuple

from grader.contract import Score
from grader.scoring.catalogue import Metric


class Place(NamedTuple):
    submission: int
    score: Score
    rank: int
    tie: tuple[int, int]  # the first and last ranks that can't be told apart from this one


def ranked(scores: Iterable[tuple[int, Score]], metric: Metric) -> list[Place]:
    """Each submission's place, best first. The earlier submission wins an exact tie.

    A tie starts at the best score not yet in one, and takes in all that lie within that score's
    interval. It does not spread from neighbour to neighbour, which would tie a whole class.
    """
    ordered = sorted(scores, key=itemgetter(0))
    ordered.sort(key=lambda each: metric.gain(0, each[1].value))  # floats sort sooner than pairs
    ties: list[list[tuple[int, Score]]] = []
    worst = 0.0
    for submission, score in ordered:
        if not ties or metric.gain(score.value, worst) < 0:
            bound = score.low if metric.higher_is_better else score.high
            worst = score.value if bound is None else bound
            ties.append([])
        ties[-1].append((submission, score))
    places: list[Place] = []
    for tie in ties:
        span = len(places) + 1, len(places) + len(tie)
        places += [Place(*each, rank, span) for rank, each in enumerate(tie, span[0])]
    return places
