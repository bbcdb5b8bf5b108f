"""The answers that wait for a person, a pile for each question, and handing them out.

Answers come in an order drawn from the course's secret, so neither the order nor a ticket's code
says who wrote one. Whoever is handed an answer holds it for a while, and others get the next.
Holding only saves work: what stops one marker from overwriting another is in verdicts.py.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Count, F, QuerySet

from courseware.assessments import teams
from courseware.assessments.models import Assessment
from courseware.attempts.ending import expire_overdue
from courseware.attempts.models import Attempt, Slot
from courseware.bank.models import Question
from courseware.courses.models import Enrolment
from courseware.marking.models import Ticket

HOLD = timedelta(minutes=15)
QUESTION = "variant__version__question"


@dataclass(frozen=True)
class Pile:
    assessment: Assessment
    question: str  # its slug
    waiting: int
    marked: int

    @property
    def total(self) -> int:
        return self.waiting + self.marked


def _handed_in(assessments: Iterable[Assessment]) -> QuerySet[Attempt]:
    return Attempt.objects.filter(
        assessment__in=assessments, handed_in__isnull=False, student__active=True
    )


def _waiting(assessments: Iterable[Assessment]) -> QuerySet[Slot]:
    attempts = _handed_in(assessments).filter(waiting=True).exclude(ending=Attempt.Ending.PAPER)
    return Slot.objects.filter(attempt__in=attempts, waiting=True, override=None, dropped=False)


def on_paper(assessments: list[Assessment]) -> list[tuple[Assessment, int]]:
    """Printed papers whose marks have yet to be entered. Their answers are in no pile."""
    exams = [each for each in assessments if each.is_exam]
    papers = _handed_in(exams).filter(waiting=True, ending=Attempt.Ending.PAPER)
    counts = dict(papers.order_by().values_list("assessment").annotate(Count("id")))
    return [(exam, counts[exam.id]) for exam in exams if exam.id in counts]


def marked(assessments: Iterable[Assessment]) -> QuerySet[Ticket]:
    return Ticket.objects.filter(
        marked__isnull=False,
        slot__waiting=False,
        slot__dropped=False,
        slot__attempt__assessment__in=assessments,
        slot__attempt__handed_in__isnull=False,
        slot__attempt__student__active=True,
    )


def marked_of(assessment: Assessment, question: Question) -> QuerySet[Ticket]:
    return marked([assessment]).filter(slot__variant__version__question=question)


def piles(assessments: list[Assessment], now: datetime) -> list[Pile]:
    expire_overdue(Attempt.objects.filter(assessment__in=assessments), now)

    def tally(rows: QuerySet[Slot] | QuerySet[Ticket], to_slot: str) -> dict[tuple[int, str], int]:
        grouped = rows.order_by().values(
            work=F(f"{to_slot}attempt__assessment"), slug=F(f"{to_slot}{QUESTION}__slug")
        )
        return {(row["work"], row["slug"]): row["n"] for row in grouped.annotate(n=Count("id"))}

    begun = Assessment.objects.filter(id__in=[a.id for a in assessments], rubrics__isnull=False)
    waiting, done = tally(_waiting(assessments), ""), tally(marked(set(begun.only("id"))), "slot__")
    keys = sorted(waiting.keys() | done.keys())
    return [
        Pile(assessment, key[1], waiting.get(key, 0), done.get(key, 0))
        for assessment in assessments
        for key in keys
        if key[0] == assessment.id
    ]


def pile(assessment: Assessment, question: Question, now: datetime) -> Pile:
    found = (each for each in piles([assessment], now) if each.question == question.slug)
    return next(found, Pile(assessment, question.slug, 0, 0))


def ticket_for(slot: Slot) -> Ticket:
    return Ticket.objects.get_or_create(slot=slot)[0]


def other_holder(ticket: Ticket, me: Enrolment, now: datetime) -> Enrolment | None:
    held = ticket.held_until is not None and ticket.held_until > now
    return ticket.holder if held and ticket.holder_id != me.id else None


@transaction.atomic
def take_next(
    me: Enrolment,
    assessment: Assessment,
    question: Question,
    now: datetime,
    after: Ticket | None = None,
) -> Ticket | None:
    """The answer that I hold, or else the next that nobody does. `after` is let go."""
    teams.lock(assessment)
    ours = Ticket.objects.filter(
        slot__attempt__assessment=assessment, slot__variant__version__question=question
    )
    holders = dict(ours.filter(held_until__gt=now).values_list("slot", "holder"))
    waiting = _waiting([assessment]).filter(**{QUESTION: question}).values_list("id", flat=True)
    passed = after.slot_id if after else None
    start = me.course.seed("marking", passed) if after else 0

    def turn(slot_id: int) -> tuple[bool, bool, int]:
        place = me.course.seed("marking", slot_id)
        return slot_id not in holders or slot_id == passed, place <= start, place

    free = (slot_id for slot_id in waiting if holders.get(slot_id, me.id) == me.id)
    chosen = min(free, key=turn, default=None)
    ours.filter(holder=me).update(holder=None, held_until=None)
    if chosen is None:
        return None
    hold = {"holder": me, "held_until": now + HOLD}
    return Ticket.objects.update_or_create(slot_id=chosen, defaults=hold)[0]
