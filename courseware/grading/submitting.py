"""Taking a submission, and the student's pick among them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from fractions import Fraction
from functools import cached_property
from hashlib import sha256
from pathlib import PurePosixPath
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet

from courseware import files
from courseware.assessments import teams
from courseware.assessments.models import Assessment
from courseware.assessments.timetable import timetable_of
from courseware.assessments.windows import GRACE, Window
from courseware.attempts.ending import settled
from courseware.attempts.models import Attempt
from courseware.attempts.starting import closed_because
from courseware.bank.models import Task
from courseware.courses.models import Enrolment
from courseware.courses.people import LEFT
from courseware.grading import quotas, room
from courseware.grading.entrants import Entrant, entrant_of
from courseware.grading.models import Submission
from courseware.jobs.models import Priority
from courseware.jobs.queue import enqueue
from courseware.prepared import Prepared, update
from courseware.refusal import Refused
from grader.contract import Status
from grader.grading import limits

_hold = Prepared(
    lambda who: (
        Enrolment.objects.select_for_update(no_key=True).filter(id=who).values_list("active")
    ),
    int,
)

_keyed = Prepared(
    lambda who, work, task, key: Submission.objects.filter(
        student=who, assessment=work, task=task, resend_key=key
    ),
    *(int, int, int, str),
)


def _uses(whose: Q, task_id: int) -> QuerySet[Submission, tuple[Any, ...]]:
    made = Submission.objects.filter(whose, task=task_id)
    return made.values_list("created", "spent", "result", "assessment", "attempt")


_own_uses = Prepared(lambda who, task: _uses(Q(student=who), task), int, int)


def late_penalty(window: Window, attempt: Attempt | None, at: datetime) -> Fraction:
    return window.penalty(
        at - timedelta(seconds=attempt.clock.excuses(at.timestamp()) if attempt else 0)
    )


@dataclass(frozen=True)
class Desk:
    """One student's place at one task, at one moment. Its submissions are their team's too."""

    assessment: Assessment
    task: Task
    student: Enrolment
    window: Window
    attempt: Attempt | None
    closed: str  # why nothing is taken now, if so

    @cached_property
    def entrant(self) -> Entrant:
        return entrant_of(self.assessment, self.student)

    @property
    def submissions(self) -> QuerySet[Submission]:
        return self.entrant.submissions.filter(task=self.task, attempt=self.attempt)

    def penalty(self, at: datetime) -> Fraction:
        return late_penalty(self.window, self.attempt, at)

    def quota(self, now: datetime) -> quotas.Quota:
        here = (self.assessment.id, self.attempt and self.attempt.id)
        made: Iterable[tuple[Any, ...]] = (
            _uses(self.entrant.owns | Q(student=self.student), self.task.id)
            if self.entrant.team
            else _own_uses(self.student.id, self.task.id)
        )
        uses = [
            quotas.Use(at, spent, result is None, (assessment, attempt) == here)
            for at, spent, result, assessment, attempt in made
        ]
        return quotas.quota(self.assessment.policy, uses, now, self.student.course.zone)


def _in_time(attempt: Attempt, section: int, now: datetime) -> bool:
    """The attempt may have ended since `now`, while the request waited its turn."""
    cut_short = attempt.handed_in if attempt.ending != Attempt.Ending.EXPIRY else None
    return (not cut_short or now < cut_short) and attempt.clock.admits(section, now.timestamp())


def desk(assessment: Assessment, task: Task, student: Enrolment, now: datetime) -> Desk:
    """Refuses while the student may not even read the task."""
    timetable = timetable_of(assessment, student)
    if not assessment.is_supervised:
        window = timetable.of_sitting(assessment, student, None)
        if not window.has_opened(now):
            raise Refused("It has not opened yet.")
        closed = "" if window.is_open(now) else closed_because(assessment, window, now - GRACE)
        return Desk(assessment, task, student, window, None, closed)
    made = settled(list(student.attempts.filter(assessment=assessment, started__lte=now)), now)
    section = next(item.section for item in assessment.task_items if item.task_id == task.id)
    if not made or made[-1].clock.section(now.timestamp()) < section:
        raise Refused("This task opens once you have started the assessment and reached it.")
    attempt = made[-1]
    working = _in_time(attempt, section, now)
    window = timetable.of_sitting(assessment, student, attempt.sitting_id)
    return Desk(assessment, task, student, window, attempt, "" if working else "Your time is over.")


def unready_because(task: Task) -> str:
    """Why the task can't grade yet, in words for students, or nothing if it can."""
    if task.current_id:
        return ""
    if task.latest and task.latest.unavailable:
        return f"This server can't run code safely, so it runs none. {task.latest.error}"
    if task.latest and task.latest.error:
        return "This task has a fault that your instructor needs to mend."
    return "This task's data is being prepared. It will be ready in a moment."


def _vet(at: Desk, name: str, digest: str, size: int, is_check: bool, now: datetime) -> None:
    if at.task.current is None or at.closed:
        raise Refused(at.closed or unready_because(at.task))
    try:
        limits.check(at.task.current.card.task, name, size)
    except limits.Refused as refusal:
        raise Refused(str(refusal)) from refusal
    if obstacle := at.quota(now).obstacle(is_check):
        raise Refused(obstacle)
    room.require(at.student, at.attempt, is_check, digest, size)


def _locked(at: Desk) -> Desk:
    """Teammates wait for each other until this transaction ends, and nobody changes team."""
    if at.assessment.policy.team_size > 1 or at.entrant.team:
        teams.lock(at.assessment)
    if _hold(at.student.id) != [(True,)]:
        raise Refused(LEFT)
    return replace(at)  # which has yet to look up its team


def _sent_before(at: Desk, key: str, digest: str, is_check: bool) -> Submission | None:
    keyed = _keyed(at.student.id, at.assessment.id, at.task.id, key) if key else []
    return next((s for s in keyed if (s.file, s.is_check) == (digest, is_check)), None)


def submit(
    at: Desk,
    name: str,
    content: bytes,
    is_check: bool,
    now: datetime,
    key: str = "",
) -> Submission:
    """The same file with the same `key` is a resend, and gets the submission that it first made."""
    name = "".join(filter(str.isprintable, PurePosixPath(name.replace("\\", "/")).name))[-200:]
    key, digest, size = key[:64], sha256(content).hexdigest(), len(content)
    if earlier := _sent_before(at, key, digest, is_check):
        return earlier
    _vet(at, name, digest, size, is_check, now)
    files.put(content)
    with transaction.atomic():
        if not at.task.used:
            Task.objects.filter(id=at.task.id, used=False).update(used=True)
        at = _locked(at)
        if earlier := _sent_before(at, key, digest, is_check):
            return earlier
        _vet(at, name, digest, size, is_check, now)  # again, now that parallel requests must wait
        submission = Submission.objects.create(
            assessment=at.assessment,
            task=at.task,
            student=at.student,
            team=at.entrant.team,
            attempt=at.attempt,
            name=name,
            file=digest,
            size=size,
            is_check=is_check,
            spent=not is_check,
            created=now,
            resend_key=key,
        )
        priority = Priority.EXAM if at.assessment.is_exam else Priority.HOMEWORK
        submission.job = enqueue("grade", submission.id, priority, owner=at.student.user_id)
        update(submission, "job")
    return submission


@transaction.atomic
def pick(at: Desk, submission_id: int | None) -> None:
    """Make one submission count, or with None go back to the best on public rows."""
    if at.closed:
        raise Refused("Your pick was frozen at your deadline.")
    at = _locked(at)
    at.submissions.filter(picked=True).update(picked=False)
    if submission_id is not None:
        scored = at.submissions.filter(id=submission_id, result__status=Status.SCORED)
        if not scored.update(picked=True):
            raise Refused("Only a scored submission can count.")
