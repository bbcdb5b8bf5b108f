"""A leaderboard as ui/leaderboard.html draws it. Positions are in per cent."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest

from courseware.assessments.models import Assessment
from courseware.bank.models import Task
from courseware.competitions import naming
from courseware.competitions.boards import Board, Entry
from courseware.courses.models import Enrolment
from courseware.ui.paging import PAGE
from grader.contract import Score

CHARTED = 12  # of the best, besides the reader's own entry
_LINE = 24  # pixels for each of them


@dataclass(frozen=True)
class Line:
    """An entry, or with none the baseline or the reference."""

    name: str
    score: Score
    bar: tuple[float, float, float]  # the ends of its interval, and its score
    entry: Entry | None = None
    alias: str = ""  # for staff, beside the name
    mine: bool = False

    @property
    def moved(self) -> int:
        return self.entry.public_rank - self.entry.place.rank if self.entry else 0


def _scale(board: Board) -> Callable[[Score], tuple[float, float, float]]:
    """From the baseline on the left to the best that any interval reaches."""
    scores = [entry.place.score for entry in board.entries[:PAGE]]
    values = [v for s in scores for v in (s.value, s.high, s.low) if v is not None]
    start = board.anchors.baseline if board.anchors else 0
    if board.anchors and board.anchors.reference is not None:
        values.append(board.anchors.reference)
    reach = max([0, *(board.metric.gain(value, start) for value in values)]) or 1

    def at(value: float) -> float:
        return round(max(2, min(98, 6 + 90 * board.metric.gain(value, start) / reach)), 1)

    def bar(score: Score) -> tuple[float, float, float]:
        low, high = (at(score.value if end is None else end) for end in (score.low, score.high))
        return low, high, at(score.value)

    return bar


def _reaches_no_further(board: Board, value: float, entry: Entry) -> bool:
    return board.metric.gain(entry.place.score.value, value) <= 0


def _with_landmarks(board: Board) -> list[Entry | tuple[str, Score]]:
    listed: list[Entry | tuple[str, Score]] = list(board.entries)
    span, gain = board.anchors, board.metric.gain
    found = (("Baseline", span.baseline), ("Reference", span.reference)) if span else ()
    known = [(name, value) for name, value in found if value is not None]
    for name, value in sorted(known, key=lambda each: gain(each[1], 0)):
        ahead = bisect_left(board.entries, True, key=partial(_reaches_no_further, board, value))
        listed.insert(ahead, (name, Score(value)))
    return listed


def _slopes(lines: Sequence[Line]) -> list[tuple[Line, int, int]]:
    """Each line with its height among these on the public rows, and on the private rows."""
    before = sorted(lines, key=lambda line: line.entry.public_rank if line.entry else 0)
    return [(line, _LINE * (before.index(line) + 2), _LINE * n) for n, line in enumerate(lines, 2)]


def board_context(
    request: HttpRequest, me: Enrolment, work: Assessment, task: Task, board: Board, reveal: bool
) -> dict[str, Any]:
    """`reveal` gives staff the names behind the aliases."""
    page = Paginator(_with_landmarks(board), PAGE).get_page(request.GET.get("page"))
    own = next((entry for entry in board.entries if me.id in entry.contender.members), None)
    charted = board.entries[:CHARTED] if board.private else []
    charted += [own] if own and charted and own not in charted else []
    shown = [each.contender for each in (*page, *charted, own) if isinstance(each, Entry)]
    hidden = work.policy.leaderboard != "names"
    aliases = naming.aliases(work, task, shown) if hidden else {}
    names = naming.names(work, shown) if reveal or not hidden else aliases
    bar = _scale(board)

    def line(each: Entry | tuple[str, Score]) -> Line:
        if not isinstance(each, Entry):
            return Line(*each, bar(each[1]))
        key, score = each.place.submission, each.place.score
        alias = aliases.get(key, "") if reveal else ""
        return Line(names[key], score, bar(score), each, alias, each is own)

    slopes = _slopes([line(each) for each in charted]) if len(charted) > 1 else []
    return {
        "assessment": work,
        "task": task,
        "board": board,
        "reveal": reveal,
        "page": page,
        "lines": [line(each) for each in page],
        "own": own and line(own),
        "slopes": slopes,
        "slopes_height": _LINE * (len(slopes) + 2),
    }
