"""A project in the gradebook: each member has one handed-in attempt, with no slots.

The attempt is derived from the party's files and scorecards, and `retotal` rebuilds it whenever
either changes, or the team, or the criteria. Late penalties and release then work as for any other.
"""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction

from django.db.models import ProtectedError, Q

from courseware import locks
from courseware.assessments.timetable import Timetable
from courseware.attempts.models import Attempt
from courseware.attempts.starting import new_attempt
from courseware.courses.models import Enrolment
from courseware.projects.criteria import Criterion, criteria_of
from courseware.projects.models import Scorecard
from courseware.projects.parties import Party


@dataclass(frozen=True)
class Scores:
    """Everything that a party has been given."""

    party: Party
    criteria: list[Criterion]
    cards: dict[int | None, Scorecard]  # by student; a team's is under None

    @property
    def shared_key(self) -> int | None:
        """Who holds the marks for the files: the team, or else the one student."""
        return None if self.party.team else self.party.members[0].id

    @property
    def shared(self) -> Scorecard | None:
        return self.cards.get(self.shared_key)

    @property
    def files_changed(self) -> bool:
        """Since they were marked."""
        card = self.shared
        marked = card and any(c.key in card.shares for c in self.criteria if not c.individual)
        return bool(card and marked and card.receipt != self.party.receipt)

    def share(self, criterion: Criterion, student: Enrolment) -> Fraction | None:
        card = self.cards.get(student.id) if criterion.individual else self.shared
        given = card.shares.get(criterion.key) if card else None
        return None if given is None else Fraction(given)

    def earned(self, student: Enrolment) -> list[tuple[Criterion, Fraction | None]]:
        shares = ((criterion, self.share(criterion, student)) for criterion in self.criteria)
        return [(c, None if share is None else share * c.points) for c, share in shares]


def scores_of(party: Party) -> Scores:
    theirs = Q(student__in=party.members) | (Q(team=party.team) if party.team else Q())
    cards = party.assessment.scorecards.filter(theirs).select_related("marker__user")
    return Scores(party, criteria_of(party.assessment), {card.student_id: card for card in cards})


def _forget(attempt: Attempt) -> bool:
    with suppress(ProtectedError):
        return bool(attempt.delete()[0])
    return False


def retotal(party: Party, now: datetime) -> None:
    """Call inside the transaction that changed anything, with the assessment's teams locked."""
    work, scores, last = party.assessment, scores_of(party), party.last_upload
    timetable = Timetable(work.course, [work], party.members)
    locks.lock_all(attempts := work.attempts.filter(student__in=party.members))
    known = {attempt.student_id: attempt for attempt in attempts}
    possible = sum(criterion.points for criterion in scores.criteria)
    for student in party.members:
        earned, attempt = [points for _, points in scores.earned(student)], known.get(student.id)
        nothing = not last and all(points is None for points in earned)
        if nothing and (attempt is None or _forget(attempt)):
            continue
        window = timetable.of_sitting(work, student, None)
        # Work that was marked without any file, such as a talk, is never late.
        at = last.at if last else min(now, window.closes or now)
        attempt = attempt or new_attempt(work, student, window, 1, at)
        attempt.handed_in = attempt.worked_until = at
        attempt.ending = Attempt.Ending.STUDENT if last else Attempt.Ending.STAFF
        attempt.receipt = party.receipt
        attempt.share = (
            sum(filter(None, earned), Fraction(0)) / possible if possible else Fraction(1)
        )
        attempt.waiting = None in earned or scores.files_changed
        attempt.save()
