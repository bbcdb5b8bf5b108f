"""Who is on a course's roster, and keeping their accounts in step as far as an instructor may."""

from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery, TextField
from django.db.models.functions import Coalesce

from courseware.accounts.models import SignInCode, User
from courseware.courses.models import Course, Enrolment, Role
from courseware.courses.people import within_reach
from courseware.rosters.entries import Entry
from courseware.rosters.models import Listing


def entry_of(user: User) -> Entry:
    username = user.asked_username or user.username
    return Entry(user.first_name, user.last_name, user.email, username, user.student_id)


def listings(course: Course) -> QuerySet[Listing]:
    return Listing.objects.filter(enrolment__course=course, pending=None)


def unlisted(course: Course) -> QuerySet[Enrolment]:
    """Students whom no roster names, dropped ones too."""
    students = course.enrolments.filter(role=Role.STUDENT).select_related("user")
    return students.exclude(Exists(listings(course).filter(enrolment=OuterRef("pk"))))


def everyone(course: Course) -> QuerySet[Enrolment]:
    """Without the places that an import is still making."""
    staged = Listing.objects.filter(pending__course=course, is_newcomer=True)
    return course.enrolments.exclude(id__in=staged.values("enrolment")).select_related("user")


def instructors(course: Course) -> QuerySet[Enrolment, Any]:
    return course.enrolments.filter(role=Role.INSTRUCTOR).values("user")


def copy_to_accounts(by: Enrolment, given: QuerySet[Listing]) -> None:
    """An account that reaches beyond the instructor's courses is left as it is."""
    reached = within_reach(by.course_id, by.user_id).filter(id__in=given.values("enrolment__user"))
    # Found by the account, so that each look-up is an index's and not a scan of the class.
    own = Listing.objects.filter(enrolment__user=OuterRef("pk"), enrolment__course=by.course_id)

    def listed(name: str) -> Coalesce:
        value = own.filter(pending=None).exclude(**{name: ""}).values(name)[:1]
        return Coalesce(Subquery(value), F(name), output_field=TextField())

    reached.update(**{name: listed(name) for name in ("first_name", "last_name", "student_id")})
    readdressed = reached.filter(Q(email_from_staff=True) | Q(email="")).exclude(
        email=listed("email")
    )
    SignInCode.objects.filter(user__in=readdressed, mailed=True).delete()
    readdressed.exclude(vouched_by=by.user_id).update(vouched_by=None)  # mail is a way in
    readdressed.update(email=listed("email"), email_from_staff=True)
