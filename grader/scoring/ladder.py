"""The Ladder rule (Blum and Hardt, 2015): report a public score only when it is clearly better.

Whoever sees every score can tell which random guesses were lucky, and vote among them. The Ladder
reports a score only if it beats the entrant's last reported one by more than the standard error of
the difference between the two, on the same rows.

That error comes from the jackknife, so it serves any metric. The public rows are dealt into 32
groups, and a rung holds a score and how far it moves when each group is left out, scaled so that
the error of a difference is the plain distance between two rungs. A rung is measured once, from
its own predictions. Any two can then be compared without the labels and without NumPy, so what is
reported is worked out afresh on each reading and no stored verdict can go stale.
"""

import math
import struct
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from grader.scoring.predictions import Predictions
    from grader.scoring.scorer import Scorer

GROUPS = 32
# A change of one row is exactly one standard error, and would give that row's label away. Groups
# of unequal size put the estimate up to 2% off, so the bar is that much higher.
_BAR = 1.02
_ROUNDING = 1e-12
_SCORE = struct.Struct("<d")


def measure(scorer: Scorer, hidden: Predictions) -> bytes:
    """The rung of these predictions on the public rows, signed so that more is better."""
    import numpy as np  # here, since whoever only compares rungs has no need of it

    from grader.scoring.metrics import formula

    metric, rows = scorer.metric, scorer.compare("public", hidden)
    score, truth = formula(metric.key), rows.truth
    whole, dealt, moves = score(rows).value, np.arange(len(truth)) % GROUPS, []
    for group in range(min(GROUPS, len(truth)) if len(truth) > 1 else 0):
        at = np.flatnonzero(dealt != group)
        without = score(rows.take(at)).value
        moves.append(metric.gain(whole, without) * math.sqrt(len(at) / len(truth)))
    return struct.pack(f"<{1 + len(moves)}d", metric.gain(whole, 0), *moves)


def standard_error(one: bytes, other: bytes) -> float:
    return math.dist(*(struct.unpack_from(f"<{len(r) // 8 - 1}d", r, 8) for r in (one, other)))


def climbs(rung: bytes, best: bytes) -> bool:
    if len(rung) != len(best):  # measured on other data, so there is nothing to compare with
        return True
    score: float = _SCORE.unpack_from(rung)[0]
    to_beat: float = _SCORE.unpack_from(best)[0]
    noise = _ROUNDING * abs(to_beat)
    return score > to_beat and score - to_beat > _BAR * standard_error(rung, best) + noise


def reported(rungs: Iterable[bytes]) -> Iterator[bool]:
    """For one entrant's rungs in order, whether each one's own score is reported."""
    best = None
    for rung in rungs:
        shown = best is None or climbs(rung, best)
        best = rung if shown else best
        yield shown
