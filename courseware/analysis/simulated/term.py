"""The simulated class's first weeks, played by workers when they have nothing better to do.

The work that is meant to be closed is closed from the start, and the class's is dated before that.
So nothing closes under a visitor. Each attempt, answer and submission is one transaction, which a
job skips if it finds it done: an interrupted job leaves no attempt under way, and doubles nothing.
"""

from contextlib import suppress
from datetime import datetime, timedelta
from random import Random

from django.contrib.auth.hashers import make_password
from django.db.models import Q
from django.utils import timezone

from courseware.accounts.models import User
from courseware.analysis.simulated import students
from courseware.analysis.simulated.programs import programs_of
from courseware.analysis.simulated.students import Student
from courseware.assessments.listing import assessments_of
from courseware.assessments.models import Assessment
from courseware.attempts import ending, practice, saving, scheduling, starting
from courseware.bank.models import QuestionVersion
from courseware.courses import people
from courseware.courses.models import Course, Enrolment
from courseware.grading import submitting
from courseware.jobs.models import Job, Priority
from courseware.jobs.queue import Lease, enqueue
from courseware.refusal import Refused
from grader import questions

ENROL, STUDY = "simulated_class", "simulated_student"
QUIZZES = (  # one a week
    "data-science-quiz",
    "data-quiz",
    "task-classification-quiz",
    "linear-regression-quiz",
    "regression-metrics-quiz",
)
LAB, LAB_WEEK = "taxi-fare-lab", 3
CLOSED = {QUIZZES[0]: 0, QUIZZES[1]: 1, LAB: LAB_WEEK}  # at the end of which week
DISPUTED = "ml-project-ends-at-launch"
PRACTISED = 3  # questions a week
PAUSE = timedelta(seconds=2)


def _start_of(course: Course, week: int) -> datetime:
    return course.created - timedelta(weeks=len(QUIZZES) - week)


def begin(instructor: Enrolment) -> None:
    """Close the work that the class has finished, and leave the rest to workers."""
    course, now = instructor.course, timezone.now()
    for work in course.assessments.filter(slug__in=CLOSED):
        closes = _start_of(course, CLOSED[work.slug] + 1).replace(minute=0, second=0, microsecond=0)
        board = "aliases" if work.slug == LAB else "off"
        scheduling.change_rules(instructor, work, True, now, closes=closes, leaderboard=board)
    enqueue(ENROL, course.id, Priority.BULK)


def _is_ready(course: Course) -> bool:
    """Whether workers are done with the first variants and the lab's data, for good or ill."""
    unstocked = QuestionVersion.objects.filter(question__course=course, question__current=None)
    lab = course.tasks.filter(items__assessment__slug=LAB, current=None)
    awaited = Q(kind="stock", subject__in=unstocked.values("id"))
    awaited |= Q(kind="prepare", subject__in=lab.values("latest"))
    return not Job.objects.filter(awaited, finished=None).exists()


def enrol(lease: Lease) -> None:
    course = Course.objects.get(id=lease.job.subject)
    with lease.finishing():
        if not _is_ready(course):
            later = enqueue(ENROL, course.id, Priority.BULK)
            Job.objects.filter(id=later.id).update(free_at=timezone.now() + PAUSE)
            return
        cast = [Student(number) for number in range(1, students.SIZE + 1)]
        taken = User.objects.filter(username__in=[student.username for student in cast])
        names, users = set(taken.values_list("username", flat=True)), []
        for student in (each for each in cast if each.username not in names):
            user = User.objects.create(
                username=student.username,
                first_name="Simulated",
                last_name=f"{student.number:02}",
                password=make_password(None),
                is_active=False,
            )
            users.append(user)
            enqueue(STUDY, course.id, Priority.BULK, user=user.id, number=student.number)
        people.enrol(course, users)


def _sit(who: Enrolment, quiz: Assessment, ability: float, rng: Random, at: datetime) -> None:
    attempt = starting.start(quiz, who, at)
    for slot in attempt.slots.select_related("variant__version__question"):
        variant, at = slot.variant.parsed, at + timedelta(seconds=rng.randint(30, 150))
        if slot.variant.version.question.slug == DISPUTED:
            raw = students.dissent(variant, slot.seed, ability)
        else:
            raw = students.answer(variant, slot.seed, ability, rng)
        if not questions.read(variant, slot.seed, raw).problems:
            saving.save_answer(attempt.id, slot.position, saving.Save(raw, slot.revision), at)
    ending.hand_in(attempt.id, at)


def _practise(who: Enrolment, scope: str, ability: float, rng: Random, at: datetime) -> None:
    dealt = practice.next_question(who, scope, at)
    practice.answer(dealt, students.answer(dealt.variant.parsed, dealt.seed, ability, rng), at)


def _week(lease: Lease, who: Enrolment, student: Student, quiz: Assessment, week: int) -> None:
    rng, ability = Random(f"{student.number} {week}"), student.ability(week)
    at = _start_of(who.course, week) + timedelta(hours=rng.uniform(1, 120))
    scope = f"unit:{quiz.unit.slug if quiz.unit else ''}"
    for done in range(who.practice.filter(scope=scope).count(), PRACTISED):
        with suppress(Refused), lease.batch():
            _practise(who, scope, ability, rng, at + timedelta(minutes=done))
    if not who.attempts.filter(assessment=quiz).exists():
        with suppress(Refused), lease.batch():
            _sit(who, quiz, ability, rng, at + timedelta(hours=1))


def _submit(lease: Lease, who: Enrolment, student: Student, lab: Assessment) -> None:
    task, done = lab.task_items[0].task, who.submissions.count()
    assert task, "the lab's only item is its task"
    for turn, code in list(enumerate(programs_of(student)))[done:]:
        at = _start_of(who.course, LAB_WEEK) + timedelta(hours=5 * student.number + turn)
        with suppress(Refused), lease.batch():
            desk = submitting.desk(lab, task, who, at)
            made = submitting.submit(desk, "solution.py", code.encode(), False, at)
            Job.objects.filter(id=made.job_id or 0).update(priority=Priority.BULK)


def study(lease: Lease) -> None:
    """One student's term. They go without whatever is refused, as on a host with no sandbox."""
    job = lease.job
    who = Enrolment.objects.select_related("course").get(
        course=job.subject, user=job.details["user"]
    )
    student = Student(job.details["number"])
    work = {each.slug: each for each in assessments_of(who.course).filter(slug__in=[*QUIZZES, LAB])}
    for week, slug in enumerate(QUIZZES):
        if student.attends(week):
            _week(lease, who, student, work[slug], week)
    if student.attends(LAB_WEEK):
        _submit(lease, who, student, work[LAB])
    with lease.finishing():
        return
