"""Starting a course from last term's: its content and settings, and none of its people or work."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from zoneinfo import ZoneInfo

from django.db import transaction

from courseware.accounts.models import User
from courseware.assessments import loading
from courseware.assessments.models import Sitting
from courseware.bank.models import LastLoad, QuestionVersion
from courseware.courses import audit, people
from courseware.courses.models import Course, Enrolment
from courseware.editing.models import Trimming
from courseware.invigilation.models import Conditions
from courseware.jobs.models import Priority
from courseware.jobs.queue import Lease, enqueue
from grader.authoring import assessment as declared

STARTING_JOBS = ("load_bundled", "copy_course")

Shift = Callable[[datetime], datetime]


@transaction.atomic
def start_course(
    user: User, title: str, zone: str, bundled: bool, source: Course | None = None, days: int = 0
) -> Enrolment:
    me = people.create_course(user, title, zone)
    if source:
        enqueue("copy_course", me.course_id, Priority.CONTENT, source=source.id, days=days)
        audit.record(me, f"Started from {source}, with its dates moved by {days} days")
    elif bundled:
        enqueue("load_bundled", me.course_id, Priority.CONTENT)
    return me


def shifted(at: datetime, days: int, old: ZoneInfo, new: ZoneInfo) -> datetime:
    """The same time on the wall clock, whatever daylight saving does in between."""
    return (at.astimezone(old) + timedelta(days=days)).replace(tzinfo=new)


def _for_next_term(spec: declared.Assessment, shift: Shift) -> declared.Assessment:
    """An exam is hidden: a copy must not show it to a new class by accident."""
    return declared.Assessment(
        **dict(spec)
        | {
            "opens": spec.opens and shift(spec.opens),
            "closes": spec.closes and shift(spec.closes),
            "access_code": spec.access_code and secrets.token_hex(4),
            "published": spec.published and spec.purpose != "exam",
        }
    )


def _copy_settings(source: Course, course: Course, shift: Shift) -> None:
    for slug, opens in source.units.exclude(opens=None).values_list("slug", "opens"):
        course.units.filter(slug=slug).update(opens=opens and shift(opens))
    for old in source.assessments.all():
        if new := course.assessments.filter(slug=old.slug).first():
            course.assessments.filter(id=new.id).update(loaded=old.loaded)
            Sitting.objects.bulk_create(
                Sitting(assessment=new, title=s.title, opens=shift(s.opens), closes=shift(s.closes))
                for s in old.sittings.filter(everyone=True)
            )
            for held in Conditions.objects.filter(assessment=old):
                held.pk, held.assessment, held.announcements = None, new, []
                held.save()
            for trimming in Trimming.objects.filter(assessment=old):
                before = trimming.before | ({"published": False} if new.is_exam else {})
                Trimming.objects.create(assessment=new, before=before, after=trimming.after)
    theirs, ours = (QuestionVersion.objects.filter(question__course=c) for c in (source, course))
    trusted = theirs.filter(trusted=True, generated=True)
    ours.filter(digest__in=trusted.values("digest")).update(trusted=True)
    imported = source.questions.filter(latest__imported=True)
    ours.filter(question__slug__in=imported.values("slug")).update(imported=True)
    # What was edited in the browser last term still counts as that, against a later folder load.
    last = LastLoad.objects.filter(course=source).first()
    LastLoad.objects.filter(course=course).update(digests=last.digests if last else {})
    Course.objects.filter(id=course.id).update(
        skipped_topics=source.skipped_topics, scheme_loaded=source.scheme_loaded
    )


def copy(source: Course, course: Course, days: int, lease: Lease) -> None:
    shift = partial(shifted, days=days, old=source.zone, new=course.zone)
    folder = loading.authored_course(source)
    assessments = tuple(_for_next_term(spec, shift) for spec in folder.assessments)

    @contextmanager
    def switch() -> Iterator[None]:
        with lease.finishing():
            yield
            _copy_settings(source, course, shift)
            columns = source.hand_columns.filter(removed=False)
            for column in columns.values("title", "points", "category", "counts"):
                course.hand_columns.create(**column)

    found = loading.plan(course, replace(folder, assessments=assessments))
    loading.apply(course, found, batch=lease.batch, switch=switch)
