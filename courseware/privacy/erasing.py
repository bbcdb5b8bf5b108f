"""Erasing a person.

Their rows go in one transaction, which also notes the files to delete. The files go next, and then
the database's free pages. A job that is cut short after the transaction carries on from there.
The slow searches come first, so that the transaction is brief.
"""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.contrib.admin.models import LogEntry
from django.contrib.sessions.models import Session
from django.db import connection, transaction
from django.db.models import Model, Q, QuerySet
from django.utils import timezone

from courseware.accounts.models import User
from courseware.analysis.models import Summary
from courseware.attempts.models import Attempt
from courseware.courses.models import AuditEntry, Course, Enrolment, Role
from courseware.editing.models import Trial
from courseware.grading.models import Submission
from courseware.jobs.models import Job, Priority
from courseware.jobs.queue import Lease, enqueue
from courseware.locks import lock_all
from courseware.marking.models import Rubric
from courseware.privacy import mentions, planning, stored
from courseware.privacy.models import Erasure
from courseware.privacy.names import Names, names_of
from courseware.privacy.planning import Plan, among
from courseware.privacy.relations import keys_to
from courseware.privacy.sharing import STAND_IN, Rows
from courseware.refusal import Refused
from courseware.regrading.models import Regrade
from courseware.rosters.models import Listing, Upload

KIND = "erase_person"
JOBS_OF: dict[type[Model], str] = {Submission: "grade", Trial: "try_generator"}


def obstacle(user: User, now: datetime) -> str:
    if user.is_superuser:
        return "They are an administrator. Take that right away first, under Administration."
    teaching = Enrolment.objects.filter(role=Role.INSTRUCTOR, active=True)
    for place in teaching.filter(user=user).select_related("course"):
        if teaching.filter(course=place.course).count() == 1:
            return f"They are the only instructor of {place.course}. Give it another first."
    sitting = Attempt.objects.filter(handed_in=None, timed=True, deadline__gt=now)
    if sitting.filter(student__user=user).exists():
        return "They are sitting a timed attempt. Try again once it has ended."
    if connection.vendor == "sqlite" and sitting.exists():
        return "Somebody is sitting a timed attempt, and erasing would hold up their saves."
    courses = user.enrolments.values("course")
    busy = (Regrade.State.PREVIEWING, Regrade.State.APPLYING)
    if Regrade.objects.filter(course__in=courses, state__in=busy).exists():
        return "A regrade is running in one of their courses. Try again in a moment."
    importing = Upload.objects.filter(state=Upload.State.IMPORTING)
    if importing.exists() or Listing.objects.exclude(pending=None).exists():
        return "A roster is being imported. Try again in a moment."
    return ""


def _check(user: User) -> None:
    if reason := obstacle(user, timezone.now()):
        raise Refused(f"Nothing was erased. {reason}")


@transaction.atomic
def order(user: User) -> Erasure:
    _check(user)
    if begun := Erasure.objects.filter(person=user, finished=None).first():
        return begun
    erasure = Erasure.objects.create(person=user)
    erasure.job = enqueue(KIND, erasure.id, Priority.CONTENT)
    erasure.save()
    return erasure


@dataclass(frozen=True)
class Traces:
    names: Names
    in_courses: dict[int, tuple[Names, Rows, Q]]  # their names, and which texts and entries
    failed: Q  # the jobs whose errors may name them
    announced: list[str]
    rows: dict[type[Model], Sequence[object]]
    files: set[str]


def _rosters(names: Names, uploads: QuerySet[Upload]) -> list[int]:
    found = list(uploads.values_list("id", "file", "name", "preview", "problem"))
    listing = set(stored.mentioning(names, {upload[1] for upload in found}))
    return [pk for pk, file, *texts in found if file in listing or names.are_in(texts)]


def _search(user: User) -> Traces:
    names, places = names_of(user), list(user.enrolments.all())
    called = {place.course_id: names_of(user, place.course_id) for place in places}
    rosters = _rosters(names.by_key(), Upload.objects.exclude(course__in=called))
    for course, there in called.items():
        rosters += _rosters(there, Upload.objects.filter(course=course))
    rows: dict[type[Model], Sequence[object]] = {
        Upload: rosters,
        Session: list(mentions.sessions(user, names)),
        LogEntry: mentions.admin_log(user, places),
        Job: list(mentions.jobs(user, names)),
    }
    written = {
        course: (there, mentions.written(there, course), mentions.audited(there, course))
        for course, there in called.items()
    }
    strays = stored.strays({names, *called.values()})
    announced = mentions.announced(called.values())
    return Traces(names, written, mentions.failed(names), announced, rows, strays)


def _remove_jobs(plan: Plan) -> None:
    """A job whose row is gone has lost its lease, so it writes nothing more."""
    for key in keys_to(Job):
        for rows in among(key.model, plan.going[key.model]):
            plan.remove(Job, filter(None, rows.values_list(key.attname, flat=True)))
    for model, kind in JOBS_OF.items():
        for jobs in among(Job, plan.going[model], "subject"):
            plan.remove(Job, jobs.filter(kind=kind).values_list("id", flat=True))
    running = Q(state=Job.State.RUNNING, free_at__gt=timezone.now()) & ~Q(kind="summarise")
    if any(jobs.filter(running).exists() for jobs in among(Job, plan.going[Job])):
        raise Refused("Nothing was erased. A worker is busy with their work. Try again shortly.")


def _hand_over(plan: Plan) -> None:
    if not (held := plan.held()):
        return
    stand_in = User(first_name="Erased", last_name="person", is_active=False)
    stand_in.username = STAND_IN + secrets.token_hex(6)
    stand_in.set_unusable_password()
    stand_in.save()
    places = {target for key, _, target in held if key.related_model is Enrolment}
    Enrolment.objects.filter(id__in=places).update(user=stand_in, active=False, time_factor=1)
    plan.going[Enrolment] -= places
    for key in {key for key, _, _ in held if key.related_model is User}:
        for rows in among(key.model, plan.going[User], key.attname):
            rows.update(**{key.name: stand_in})


def _apply(plan: Plan) -> set[str]:
    """Returns the files that the deleted rows named. Keys are checked only at the commit."""
    _hand_over(plan)
    for rubric, slot in plan.heirs.items():
        Rubric.objects.filter(id=rubric).update(first_slot=slot)
    for key in {key for key, _ in plan.unlinked}:
        for rows in among(key.model, (pk for each, pk in plan.unlinked if each is key)):
            rows.update(**{key.name: None})
    for rows in plan.answers():
        rows._raw_delete(rows.db)
    digests = set()
    for model, ids in plan.going.items():
        for rows in among(model, ids):
            digests |= stored.named_by(rows)
            rows._raw_delete(rows.db)
    return digests


def remove_rows(erasure: Erasure, user: User, lease: Lease) -> None:
    traces = _search(user)
    with lease.batch(0.5):
        places = list(user.enrolments.all())
        courses = [place.course_id for place in places]
        lock_all(Course.objects.filter(id__in=courses))
        lock_all(user.enrolments.all())
        lock_all(Attempt.objects.filter(student__in=places))
        _check(user)
        plan = planning.plan(user)
        for model, ids in traces.rows.items():
            plan.remove(model, ids)
        summaries = Summary.objects.filter(course__in=courses)  # each is made again when asked for
        plan.remove(Summary, summaries.values_list("id", flat=True))
        _remove_jobs(plan)
        Job.objects.filter(owner=user.id).update(owner=None)
        erasure.files = sorted(_apply(plan) | traces.files)
        erasure.save(update_fields=["files"])
        for course, (names, written, audited) in traces.in_courses.items():
            mentions.rewrite(names, written)
            mentions.rewrite_audit(names, course, audited)
        mentions.forget_announcements(traces.announced)
        mentions.rewrite_job_errors(traces.names, traces.failed)
        mentions.leave_regrades(places)
        what = "The site's administrator erased a person's data"
        AuditEntry.objects.bulk_create(AuditEntry(course_id=each, what=what) for each in courses)


def _end(job: Job, problem: str = "") -> None:
    Erasure.objects.filter(id=job.subject).update(finished=timezone.now(), problem=problem)


def give_up(job: Job) -> None:
    if Erasure.objects.get(id=job.subject).person_id:
        _end(job, "Nothing was erased, by a fault of the site. The status page has the cause.")
    else:
        left = "Their rows are gone, but files or free pages may remain until the next erasure."
        _end(job, f"{left} The status page has the cause.")


def run(lease: Lease) -> None:
    erasure, problem = Erasure.objects.get(id=lease.job.subject), ""
    try:
        if erasure.person:
            remove_rows(erasure, erasure.person, lease)
    except Refused as refusal:
        problem = str(refusal)
    else:
        owed = dict(Erasure.objects.exclude(files=[]).values_list("id", "files"))
        with stored.deleting(digest for each in owed.values() for digest in each):
            Erasure.objects.filter(id__in=owed).update(files=[])
            stored.compact()
    with lease.finishing():
        _end(lease.job, problem)
