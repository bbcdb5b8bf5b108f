"""Marking a project: the team's criteria once, and the individual ones for each member."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from fractions import Fraction
from hashlib import sha256

from django.db import transaction
from django.db.models import Count, QuerySet

from courseware.assessments import teams
from courseware.assessments.models import Assessment, Purpose
from courseware.attempts.models import Attempt
from courseware.courses import audit
from courseware.courses.models import Enrolment, Role
from courseware.exact import rounded
from courseware.marking.verdicts import KEPT
from courseware.projects import totals
from courseware.projects.models import Scorecard
from courseware.projects.parties import party_of
from courseware.projects.totals import Scores
from courseware.refusal import Refused


@dataclass(frozen=True)
class Entry:
    """What a marker entered for a team or a student. None leaves a criterion unmarked."""

    shares: Mapping[str, Fraction | None] = field(default_factory=dict)
    comment: str = ""


def stamp(scores: Scores) -> str:
    """Of all that a marker saw."""
    cards = sorted((card.id, card.revision) for card in scores.cards.values())
    members = [member.id for member in scores.party.members]
    seen = (cards, members, scores.party.receipt, scores.criteria)
    return sha256(repr(seen).encode()).hexdigest()[:16]


def _changes(scores: Scores, old: Mapping[str, str], new: Mapping[str, str]) -> list[str]:
    def shown(shares: Mapping[str, str], key: str, points: Fraction) -> object:
        return rounded(Fraction(shares[key]) * points) if key in shares else "no mark"

    return [
        f"{c.text} from {shown(old, c.key, c.points)} to {shown(new, c.key, c.points)}"
        for c in scores.criteria
        if old.get(c.key) != new.get(c.key)
    ]


def _write(by: Enrolment, scores: Scores, holder: int | None, entry: Entry) -> None:
    party = scores.party
    if any(share is not None and not 0 <= share <= 1 for share in entry.shares.values()):
        raise Refused(f"A criterion earns from 0 to its full points. {KEPT}")
    card = scores.cards.get(holder) or Scorecard(
        assessment=party.assessment, student_id=holder, team=None if holder else party.team
    )
    shares = {k: str(v) for k, v in (card.shares | dict(entry.shares)).items() if v is not None}
    receipt = party.receipt if holder == scores.shared_key else card.receipt
    if (shares, entry.comment, receipt) == (card.shares, card.comment, card.receipt):
        return
    if changes := _changes(scores, card.shares, shares):
        whose = card.team or card.student
        audit.record(by, f"Marked {party.assessment} for {whose}: {'; '.join(changes)}")
    card.shares, card.comment, card.receipt, card.marker = shares, entry.comment, receipt, by
    card.revision += 1
    card.save()


@transaction.atomic
def save(
    by: Enrolment,
    assessment: Assessment,
    member: Enrolment,
    entries: Mapping[int | None, Entry],
    seen: str,
    now: datetime,
) -> None:
    """`entries` is keyed like `Scores.cards`, and `seen` is the stamp of the form."""
    teams.lock(assessment)
    scores = totals.scores_of(party_of(assessment, member))
    if seen != stamp(scores):
        raise Refused(
            "The marks, files, members or criteria have changed since you opened this page. "
            f"{KEPT} Compare it with what is stored, and save again to replace that."
        )
    for holder, entry in entries.items():
        _write(by, scores, holder, entry)
    totals.retotal(scores.party, now)


def _handed_in(assessments: list[Assessment]) -> QuerySet[Attempt]:
    projects = [each for each in assessments if each.purpose == Purpose.PROJECT]
    return Attempt.objects.filter(
        assessment__in=projects, student__role=Role.STUDENT, student__active=True
    )


def progress(assessments: list[Assessment]) -> list[tuple[Assessment, int, int]]:
    """For each project that was handed in, how many students are marked and how many wait."""
    rows = _handed_in(assessments).order_by().values_list("assessment", "waiting")
    counts = {(work, waiting): n for work, waiting, n in rows.annotate(Count("id"))}
    found = ((a, counts.get((a.id, False), 0), counts.get((a.id, True), 0)) for a in assessments)
    return [row for row in found if row[1] or row[2]]


def next_waiting(assessment: Assessment, after: list[Enrolment] | None = None) -> int | None:
    """The id of a student whose project waits, other than those just marked."""
    waiting = _handed_in([assessment]).filter(waiting=True).exclude(student__in=after or [])
    ids = waiting.order_by("student_id").values_list("student_id", flat=True)
    return (
        ids.filter(student_id__gt=min((m.id for m in after or []), default=0)).first()
        or ids.first()
    )
