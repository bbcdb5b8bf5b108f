"""Asking for a review of a mark, and replying."""

from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction

from django.db import transaction
from django.db.models import QuerySet

from courseware import locks
from courseware.assessments.models import Assessment
from courseware.attempts.models import Slot
from courseware.bank.models import Task
from courseware.courses import audit
from courseware.courses.models import Course, Enrolment
from courseware.gradebook.book import Book
from courseware.gradebook.cells import State
from courseware.marking.models import Review
from courseware.refusal import Refused

MAX_MESSAGE = 4000
MAX_ROUNDS = 3  # requests about one mark
MAX_OPEN = 20  # of one student in a course
SEEN = (State.MARKED, State.MISSING)


@dataclass(frozen=True)
class Subject:
    """A mark that the student can see."""

    key: str
    label: str
    seen: Fraction | None = None
    slot: Slot | None = None
    task: Task | None = None


def shows_points(slot: Slot) -> bool:
    return not slot.dropped and (not slot.waiting or slot.override is not None)


def subjects(assessment: Assessment, student: Enrolment, now: datetime) -> list[Subject]:
    book = Book(student.course, [assessment], [student], now, as_student=True)
    cell, found = book.cell(assessment, student), []
    if cell.state in SEEN:
        found.append(Subject("whole", "The whole mark", cell.earned))
    if cell.state in (State.MARKED, State.WAITING):
        scored = {e.task for e in book.entries[student.id, assessment.id] if e.status}
        tasks = (item.task for item in assessment.task_items if item.task_id in scored)
        found += [Subject(f"task-{t.id}", f"Model task: {t}", task=t) for t in tasks if t]
    attempts = book.attempts[student.id, assessment.id]
    numbers = {
        attempt.id: f" of attempt {attempt.number}" * (len(attempts) > 1)
        for attempt in attempts
        if attempt.handed_in and book.shown(assessment, attempt.sitting_id).keys
    }
    slots = Slot.objects.filter(attempt__in=numbers).order_by("attempt", "position")
    return found + [
        Subject(f"slot-{s.id}", f"Question {s.position}{numbers[s.attempt_id]}", s.earned, slot=s)
        for s in slots
        if shows_points(s)
    ]


def ask(assessment: Assessment, student: Enrolment, key: str, text: str, now: datetime) -> Review:
    subject = next((s for s in subjects(assessment, student, now) if s.key == key), None)
    if subject is None:
        raise Refused("You can ask for a review of a mark once you can see it.")
    about = {"assessment": assessment, "slot": subject.slot, "task": subject.task}
    with transaction.atomic():
        locks.lock(student)
        earlier = student.reviews.filter(**about)
        if earlier.filter(replied=None).exists():
            raise Refused("You have asked about this mark already. Wait for the reply.")
        if earlier.count() >= MAX_ROUNDS:
            raise Refused(
                f"A mark is reviewed at most {MAX_ROUNDS} times. Talk to your instructor."
            )
        if student.reviews.filter(replied=None).count() >= MAX_OPEN:
            raise Refused(f"{MAX_OPEN} of your requests are waiting. Wait for a reply to one.")
        return student.reviews.create(
            **about, subject=subject.label, seen=subject.seen, message=text, asked=now
        )


def of_course(course: Course) -> QuerySet[Review]:
    return Review.objects.filter(assessment__course=course)


@transaction.atomic
def reply(by: Enrolment, review: Review, text: str, now: datetime) -> None:
    unanswered = Review.objects.filter(id=review.id, replied=None)
    if not unanswered.update(reply=text, replier=by, replied=now):
        review.refresh_from_db()
        raise Refused(f"{review.replier} has replied already. Your reply was not sent.")
    about = f"{review.assessment} ({review.subject})"
    audit.record(by, f"Replied to the request of {review.student} for a review of {about}", text)
