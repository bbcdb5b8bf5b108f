"""A task's leaderboard. It stores nothing, so a regrade, a pick or a move shows at once."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.db.models.expressions import RawSQL

from courseware.assessments.models import Assessment
from courseware.bank.models import Task
from courseware.competitions.contenders import Contender, contenders
from courseware.competitions.ranking import Place, ranked
from courseware.grading.models import Result, Submission
from courseware.uncollected import uncollected
from grader.contract import Anchors, Score, TaskCard
from grader.scoring.catalogue import METRICS, Metric

_ERRORS_IN_95 = 1.96


class Entry(NamedTuple):
    contender: Contender
    place: Place
    public_rank: int


@dataclass(frozen=True)
class Board:
    metric: Metric
    private: bool
    rows: int  # that the scores come from
    anchors: Anchors | None
    entries: list[Entry]


def can_rank(task: Task) -> bool:
    """A function exercise has no score to rank by."""
    return bool(task.current and task.current.card.task.metrics)


def _with_usual_interval(score: float, card: TaskCard, metric: Metric) -> Score:
    """An entry's own interval would tell more than the Ladder does, so it gets the reference's.

    Full marks lie one standard error from the reference, and the task's page shows both.
    """
    span = card.anchors
    if card.task.thresholds or span is None or span.reference is None or span.full is None:
        return Score(score)
    reach = _ERRORS_IN_95 * abs(span.reference - span.full)
    if metric.higher_is_better:
        return Score(score, score - reach, min(score + reach, metric.perfect))
    return Score(score, max(score - reach, metric.perfect), score + reach)


def _scores(submissions: Iterable[int], *sides: str) -> dict[str, list[tuple[int, Score]]]:
    """By side, from one reading, so that a regrade can't come between the two."""
    columns = (f"result__{side}_{end}" for side in sides for end in ("score", "low", "high"))
    # Django takes longer to prepare a class's ids than the database takes to look them up.
    ids = RawSQL(",".join(f"{each:d}" for each in submissions) or "NULL", ())
    rows = list(Submission.objects.filter(id__in=ids).order_by().values_list("id", *columns))
    return {
        side: [(row[0], Score(*row[at : at + 3])) for row in rows if row[at] is not None]
        for side, at in zip(sides, (1, 4), strict=False)
    }


@uncollected()
def board(assessment: Assessment, task: Task, private: bool, now: datetime) -> Board:
    """Without `private`, it reads nothing of the private rows."""
    assert task.current
    card = task.current.card
    metric = METRICS[card.task.metrics[0]]
    field = {each.entry.id: each for each in contenders(assessment, task, now)}
    sides = ["public"] * (not assessment.policy.ladder) + ["private"] * private
    scores = _scores(field, *sides) if sides else {}
    if assessment.policy.ladder:
        told = ((key, each.entry.score or 0) for key, each in field.items())
        public = [(key, _with_usual_interval(score, card, metric)) for key, score in told]
    else:
        public = scores["public"]
    places, anchors = ranked(public, metric), card.anchors
    public_ranks = {place.submission: place.rank for place in places}
    if private:
        places = ranked((each for each in scores["private"] if each[0] in public_ranks), metric)
        leader = Result.objects.filter(current_for=places[0].submission).first() if places else None
        anchors = leader.private.anchors if leader and leader.private else None
    entries = [Entry(field[p.submission], p, public_ranks[p.submission]) for p in places]
    rows = card.private_rows if private else card.public_rows
    return Board(metric, private, rows, anchors, entries)
