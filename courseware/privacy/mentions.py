"""The traces of a person that no foreign key leads to."""

from collections.abc import Collection, Iterator, Sequence
from datetime import timedelta
from typing import Any

from django.contrib.admin.models import LogEntry
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.db.models import Model, Q
from django.utils import timezone

from courseware.accounts.models import User
from courseware.assessments.models import Sitting, Team
from courseware.attempts.models import Event
from courseware.courses.models import AuditEntry, Enrolment
from courseware.gradebook.models import TypedMark
from courseware.grading.models import Submission
from courseware.invigilation.middleware import VERDICT
from courseware.invigilation.models import Conditions
from courseware.jobs.models import Job
from courseware.marking.models import Review, RubricItem, Verdict
from courseware.privacy.names import ERASED, Names
from courseware.privacy.planning import among
from courseware.privacy.sharing import Rows, no_rows
from courseware.projects.models import Scorecard
from courseware.regrading.models import Regrade

# What people write about each other: the path to the course, and the columns. No mark rests on any.
WRITTEN: dict[type[Model], tuple[str, ...]] = {
    Team: ("assessment__course", "name"),
    Sitting: ("assessment__course", "title"),
    Event: ("attempt__assessment__course", "what"),
    Submission: ("assessment__course", "name"),
    TypedMark: ("student__course", "reason"),
    RubricItem: ("rubric__assessment__course", "text"),
    Verdict: ("rubric__assessment__course", "comment"),
    Review: ("assessment__course", "message", "reply"),
    Scorecard: ("assessment__course", "comment"),
    Conditions: ("assessment__course", "announcements"),
    Regrade: ("course", "title", "why", "notice"),
}
UNCOMMITTED = timedelta(minutes=1)  # how long a row may be written but not yet seen
OF_TWO_ACCOUNTS = ("Merged ", "A code moved ")  # these entries give a name that is no longer known


def written(names: Names, course: int) -> Rows:
    found = no_rows()
    for model, (path, *columns) in WRITTEN.items():
        rows = model._base_manager.filter(**{path: course}).order_by()
        texts = rows.values_list("pk", *columns).iterator()
        found[model] = {pk for pk, *row in texts if _without(names, row) != row}
    return found


def _without(names: Names, value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without(names, each) for key, each in value.items()}
    if isinstance(value, list):
        return [_without(names, each) for each in value]
    if isinstance(value, str):
        return names.without(value)
    return value


def rewrite(names: Names, found: Rows) -> None:
    for model, ids in found.items():
        for rows in among(model, ids):
            for row in rows.select_for_update().values("pk", *WRITTEN[model][1:]):
                one = model._base_manager.filter(pk=row.pop("pk"))
                for column, value in _without(names, row).items():
                    room = getattr(model._meta.get_field(column), "max_length", None)
                    one.update(**{column: value[:room] if room else value})


def audited(names: Names, course: int) -> Q:
    """The entries that name them, and any that this search may be too early to see."""
    entries, recent = AuditEntry.objects.filter(course=course), timezone.now() - UNCOMMITTED
    texts = entries.values_list("pk", "what", "why").iterator()
    return Q(pk__in=[pk for pk, *row in texts if any(map(names.are_named, row))]) | Q(at__gt=recent)


def rewrite_audit(names: Names, course: int, among_these: Q) -> None:
    """An entry about them loses its reason too, which may tell of an illness or a dispute."""
    entries = AuditEntry.objects.filter(course=course)
    for pk, what, why in list(entries.filter(among_these).values_list("pk", "what", "why")):
        if names.are_named(what):
            told = f"Joined two accounts of {ERASED}" if what.startswith(OF_TWO_ACCOUNTS) else what
            entries.filter(pk=pk).update(what=names.without(told), why="")
        elif names.are_named(why):
            entries.filter(pk=pk).update(why=names.without(why))


def leave_regrades(places: Sequence[Enrolment]) -> None:
    """A regrade lists whose marks it moved."""
    ids = {place.id for place in places}
    regrades = Regrade.objects.filter(course__in=[place.course_id for place in places])
    for pk, effect in list(regrades.values_list("pk", "effect")):
        lists = effect.keys() & {"moves", "work"}
        rest = effect | {key: [row for row in effect[key] if row[1] not in ids] for key in lists}
        if rest != effect:
            regrades.filter(pk=pk).update(effect=rest)


def _signs_in(data: object, user: User) -> bool:
    """A sign-in that waits for its second factor has the key further down."""
    return isinstance(data, dict) and (
        data.get(SESSION_KEY) == str(user.id) or any(_signs_in(v, user) for v in data.values())
    )


def _sessions() -> Iterator[tuple[str, dict[str, Any]]]:
    store = SessionStore()
    for key, stored in Session.objects.values_list("session_key", "session_data").iterator():
        yield key, store.decode(stored)


def sessions(user: User, names: Names) -> Iterator[str]:
    """Never one that somebody else is signed in with, who may be sitting an exam."""
    for key, data in _sessions():
        if _signs_in(data, user) or (SESSION_KEY not in data and names.are_in(data)):
            yield key


def announced(each_course: Collection[Names]) -> list[str]:
    """The sessions that hold a copy of an announcement that names them."""
    heard = ((key, data[VERDICT]["announcements"]) for key, data in _sessions() if VERDICT in data)
    return [key for key, said in heard if any(_without(n, said) != said for n in each_course)]


def forget_announcements(keys: Sequence[str]) -> None:
    """The next request reads them afresh."""
    for rows in among(Session, keys):
        for session in rows.select_for_update():
            rest = {key: value for key, value in session.get_decoded().items() if key != VERDICT}
            rows.filter(pk=session.pk).update(session_data=SessionStore().encode(rest))


def admin_log(user: User, places: Sequence[Enrolment]) -> list[int]:
    about = Q(content_type__model="user", object_id=str(user.id))
    about |= Q(content_type__model="enrolment", object_id__in=[str(place.id) for place in places])
    return list(LogEntry.objects.filter(about).values_list("id", flat=True))


def jobs(user: User, names: Names) -> Iterator[int]:
    """Those whose details name them, such as a request for a new password."""
    for pk, details in Job.objects.exclude(details={}).values_list("pk", "details").iterator():
        if details.get("user") == user.id or names.are_in(details):
            yield pk


def failed(names: Names) -> Q:
    """As `audited`, for the errors of jobs."""
    given_up, recent = Job.objects.filter(state=Job.State.FAILED), timezone.now() - UNCOMMITTED
    naming = [pk for pk, error in given_up.values_list("pk", "error") if names.are_in(error)]
    return Q(pk__in=naming) | Q(finished__gt=recent)


def rewrite_job_errors(names: Names, among_these: Q) -> None:
    given_up = Job.objects.filter(state=Job.State.FAILED)
    for pk, error in list(given_up.filter(among_these).values_list("pk", "error")):
        if names.are_in(error):
            given_up.filter(pk=pk).update(error=error.partition(":")[0] + f": {ERASED}")
