"""The course's trail of changes by staff."""

from courseware.courses.models import AuditEntry, Enrolment


def record(by: Enrolment, what: str, why: str = "") -> None:
    AuditEntry.objects.create(course_id=by.course_id, by_id=by.user_id, what=what, why=why)
