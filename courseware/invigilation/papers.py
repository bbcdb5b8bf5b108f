"""Exams on paper: dealing each candidate a paper, and setting an absentee's aside.

A paper's attempt is born ended and waiting. So it is neither missing nor zero, it locks nothing,
no release waits for it, and it uses up the candidate's go online. An absentee made no attempt, so
theirs is removed. The paper keeps its questions, in case it turns up after all.
"""

from collections.abc import Iterator
from datetime import datetime
from fractions import Fraction

from django.db import transaction
from django.db.models import Exists, F, OuterRef, ProtectedError, QuerySet

from courseware.accounts.codes import new_code
from courseware.assessments.models import Assessment, Sitting
from courseware.assessments.timetable import Timetable, timetable_of
from courseware.assessments.windows import Window
from courseware.attempts import starting
from courseware.attempts.dealing import confirm, deal
from courseware.attempts.models import Attempt, Slot
from courseware.courses import audit
from courseware.courses.models import Enrolment
from courseware.invigilation.models import Paper
from courseware.invigilation.room import candidates
from courseware.jobs.models import Job, Priority
from courseware.jobs.queue import enqueue
from courseware.locks import lock, lock_all
from courseware.refusal import Refused

JOB = "papers"
DEALT = ("position", "section", "variant_id", "seed", "dropped")
Dealt = tuple[Paper, Window, list[Slot]]


def papers_in(exam: Assessment, sitting: Sitting | None) -> QuerySet[Paper]:
    return Paper.objects.filter(assessment=exam, sitting=sitting)


def obstacle(exam: Assessment) -> str:
    if exam.task_items:
        return "This exam has a model task, which can't be done on paper."
    if not exam.question_count:
        return "This exam has no questions."
    if not exam.published:
        return "Give the exam its times and publish it first, so that each candidate has a variant."
    return ""


def without_paper(exam: Assessment, sitting: Sitting | None) -> QuerySet[Enrolment]:
    """Candidates who have neither a paper nor an attempt online."""
    online = exam.attempts.filter(sitting=sitting) | exam.attempts.filter(handed_in=None)
    unserved = candidates(exam, sitting).exclude(id__in=online.values("student"))
    return unserved.exclude(id__in=papers_in(exam, sitting).values("student"))


def latest_job(exam: Assessment, sitting: Sitting | None) -> Job | None:
    jobs = Job.objects.filter(kind=JOB, subject=exam.id).order_by("-id")
    return next((job for job in jobs if job.details["sitting"] == (sitting and sitting.id)), None)


@transaction.atomic
def prepare(by: Enrolment, exam: Assessment, sitting: Sitting | None) -> None:
    if why := obstacle(exam):
        raise Refused(why)
    # At this priority it queues behind the jobs that stock the variants.
    enqueue(JOB, exam.id, Priority.BULK, sitting=sitting and sitting.id)
    audit.record(by, f"Prepared papers for {exam}" + (f", {sitting}" if sitting else ""))


def dealt(exam: Assessment, sitting: Sitting | None, now: datetime) -> Iterator[Dealt]:
    """An unsaved paper for each candidate who needs one."""
    people = list(without_paper(exam, sitting))
    timetable = Timetable(exam.course, [exam], people)
    for student in people:
        paper = Paper(
            assessment=exam, sitting=sitting, student=student, code=new_code(2), printed=now
        )
        number = student.attempts.filter(assessment=exam).count() + 1
        window = timetable.of_sitting(exam, student, paper.sitting_id)
        yield paper, window, deal(exam, student, number)


def put_in_order(attempt: Attempt) -> None:
    """Number this student's attempts by when they were sat, which is not when they were printed."""
    mine = Attempt.objects.filter(assessment=attempt.assessment_id, student=attempt.student_id)
    made = sorted(mine, key=lambda each: (not each.handed_in, each.started, each.number))
    if any(each.number != number for number, each in enumerate(made, start=1)):
        mine.update(number=F("number") + max(each.number for each in made))  # out of the way
        for number, each in enumerate(made, start=1):
            mine.filter(id=each.id).update(number=number)


def _give_attempt(paper: Paper, window: Window, slots: list[Slot]) -> None:
    at = max(paper.printed, window.opens or paper.printed)
    at = min(at, window.closes or at)
    number = paper.student.attempts.filter(assessment=paper.assessment).count() + 1
    attempt = starting.new_attempt(paper.assessment, paper.student, window, number, at)
    attempt.handed_in = attempt.worked_until = at
    attempt.ending, attempt.receipt = Attempt.Ending.PAPER, paper.code
    attempt.share, attempt.waiting = Fraction(0), True
    attempt.save()
    confirm(paper.assessment, slots)
    for slot in slots:
        slot.attempt, slot.waiting = attempt, True
    Slot.objects.bulk_create(slots)
    paper.attempt, paper.set_aside = attempt, []
    paper.save()
    put_in_order(attempt)


def hold(exam: Assessment, students: list[int]) -> None:
    """Lock all that a change to these candidates' papers may write."""
    lock(exam)
    lock_all(Enrolment.objects.filter(id__in=students))
    lock_all(exam.attempts.filter(student__in=students))


@transaction.atomic
def issue(batch: list[Dealt]) -> None:
    """Papers of one exam. It passes over a candidate who has since got one or started online."""
    hold(batch[0][0].assessment, [paper.student_id for paper, *_ in batch])
    for paper, window, slots in batch:
        if without_paper(paper.assessment, paper.sitting).filter(id=paper.student_id).exists():
            _give_attempt(paper, window, slots)


def _locked(paper: Paper) -> Paper:
    hold(paper.assessment, [paper.student_id])
    return Paper.objects.get(id=paper.id)


@transaction.atomic
def mark_absent(by: Enrolment, paper: Paper) -> None:
    paper = _locked(paper)
    if paper.attempt_id is None:
        return
    attempt = Attempt.objects.get(id=paper.attempt_id)
    slots = list(attempt.slots.all())
    if any(slot.override is not None or slot.awarded for slot in slots):
        raise Refused(f"{paper.student} has marks. Clear them before recording an absence.")
    paper.set_aside = [
        {name: getattr(slot, name) for name in DEALT} | {"points": str(slot.points)}
        for slot in slots
    ]
    paper.attempt = None
    paper.save()
    try:
        attempt.events.all().delete()  # the audit trail has them too
        attempt.slots.all().delete()
        attempt.delete()
    except ProtectedError as error:
        raise Refused(f"{paper.student} was not absent: other records name this paper.") from error
    put_in_order(attempt)
    audit.record(by, f"Recorded {paper.student} as absent from {paper.assessment}, paper {paper}")


@transaction.atomic
def mark_present(by: Enrolment, paper: Paper) -> None:
    paper = _locked(paper)
    exam, student = paper.assessment, paper.student
    if paper.attempt_id:
        return
    mine = student.attempts.filter(assessment=exam)
    if mine.filter(sitting=paper.sitting).exists():
        raise Refused(f"{student} has since sat this exam online, so the paper can't count.")
    slots = [Slot(**kept | {"points": Fraction(kept["points"])}) for kept in paper.set_aside]
    window = timetable_of(exam, student).of_sitting(exam, student, paper.sitting_id)
    _give_attempt(paper, window, slots)
    audit.record(by, f"Recorded {student} as present at {exam}, paper {paper}")


def unmarked(exam: Assessment, sitting: Sitting | None) -> QuerySet[Paper]:
    """Those that have no mark at all."""
    marked = Slot.objects.filter(attempt=OuterRef("attempt"), override__isnull=False)
    return papers_in(exam, sitting).filter(~Exists(marked), attempt__waiting=True)


def mark_rest_absent(by: Enrolment, exam: Assessment, sitting: Sitting | None) -> int:
    """A transaction for each, so that a large sitting never keeps other writers waiting."""
    rest = list(unmarked(exam, sitting))
    for paper in rest:
        mark_absent(by, paper)
    return len(rest)
