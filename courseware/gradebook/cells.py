"""One student's mark for one assessment. Pure rules: every page and export goes through them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from fractions import Fraction

from courseware.grading import counting

ZERO = Fraction(0)


class State(StrEnum):
    NOT_YET = "not_yet"  # nothing done, and there is still time
    MISSING = "missing"  # nothing done, and no time left
    UNDER_WAY = "under_way"
    WAITING = "waiting"  # for a worker or a person
    WITHHELD = "withheld"  # marked, but not released to the student
    MARKED = "marked"
    EXCUSED = "excused"  # it counts neither for nor against


@dataclass(frozen=True)
class Cell:
    state: State
    possible: Fraction
    earned: Fraction | None = None  # what is known so far
    provisional: bool = False  # it rests on public rows
    late: bool = False
    typed: bool = False  # staff set it, in place of any computed mark

    @property
    def mark(self) -> Fraction | None:
        """The points that stand. Work that is waiting, missing or excused has none."""
        return self.earned if self.state is State.MARKED else None


@dataclass(frozen=True)
class Part:
    """Points earned by some of the work: as the student could see them, and in the end."""

    public: Fraction = Fraction(0)
    final: Fraction = Fraction(0)
    waiting: bool = False
    late: bool = False
    from_model: bool = False

    def __add__(self, other: Part) -> Part:
        return Part(
            self.public + other.public,
            self.final + other.final,
            self.waiting or other.waiting,
            self.late or other.late,
            self.from_model or other.from_model,
        )


def no_penalty(at: datetime) -> Fraction:
    return ZERO


def questions_part(share: Fraction, points: Fraction, penalty: Fraction, waiting: bool) -> Part:
    earned = share * points * (1 - penalty) if penalty else share * points
    return Part(earned, earned, waiting, late=bool(penalty))


def tasks_part(
    made: Sequence[counting.Entry], points: Mapping[int, Fraction], penalty: counting.Penalty
) -> Part:
    waiting, parts = counting.unsettled(made), []
    for task, worth in points.items():
        if entry := counting.counted([e for e in made if e.task == task], penalty):
            public = final = worth * entry.share(penalty, False)
            if entry.private_mark != entry.public_mark:
                final = worth * entry.share(penalty, True)
            parts.append(Part(public, final, waiting, bool(penalty(entry.created)), True))
    return sum(parts[1:], parts[0]) if parts else Part(waiting=waiting)


def counting_attempt(
    attempts: Sequence[tuple[int | None, Part]], counts: str, private: bool
) -> Part:
    """Of attempts in order, each with its sitting.

    Within a sitting the best is judged on public rows, or retrying would fish for private ones.
    """
    if counts == "latest" or len(attempts) == 1:
        return attempts[-1][1]
    by_sitting = defaultdict(list)
    for sitting, part in attempts:
        by_sitting[sitting].append(part)
    bests = [max(parts, key=lambda part: part.public) for parts in by_sitting.values()]
    best = max(bests, key=lambda part: part.final if private else part.public)
    return replace(best, waiting=any(part.waiting for _, part in attempts))


def cell_of(part: Part, possible: Fraction, private: bool) -> Cell:
    return Cell(
        State.WAITING if part.waiting else State.MARKED,
        possible,
        part.final if private else part.public,
        provisional=part.from_model and not private,
        late=part.late,
    )
