"""Who is in a course."""

from dataclasses import asdict, dataclass

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import Signal

from courseware.accounts import codes
from courseware.accounts.models import SignInCode, User
from courseware.courses import audit
from courseware.courses.models import Course, Enrolment, Role
from courseware.refusal import Refused

MAX_PEOPLE = 20_000

class_grew = Signal()  # sent with the course, inside the transaction


@dataclass(frozen=True)
class Person:
    username: str
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    student_id: str = ""


def students(course: Course) -> QuerySet[Enrolment]:
    current = course.enrolments.filter(role=Role.STUDENT, active=True).select_related("user")
    return current.order_by("user__last_name", "user__first_name", "user__username")


@transaction.atomic
def create_course(by: User, title: str, time_zone: str = "UTC") -> Enrolment:
    course = Course.objects.create(title=title, time_zone=time_zone)
    return Enrolment.objects.create(course=course, user=by, role=Role.INSTRUCTOR, seat=0)


@transaction.atomic
def enrol(course: Course, users: list[User], role: Role = Role.STUDENT) -> None:
    """Add those who are new and bring back those who were dropped. Nobody's role changes."""
    Course.objects.select_for_update().get(id=course.id)
    known = course.enrolments.filter(user__in=users)
    known.update(active=True)
    known_ids = set(known.values_list("user_id", flat=True))
    new = [user for user in users if user.id not in known_ids]
    taken = course.enrolments.count()
    if taken + len(new) > MAX_PEOPLE:
        raise Refused(f"A course holds at most {MAX_PEOPLE:,} people.")
    Enrolment.objects.bulk_create(
        Enrolment(course=course, user=user, role=role, seat=seat)
        for seat, user in enumerate(new, start=taken)
    )
    # A code from one course's instructor must not open the door to another course.
    SignInCode.objects.filter(user__in=new).delete()
    class_grew.send(Course, course=course)


@transaction.atomic
def add_people(by: Enrolment, people: list[Person], role: Role) -> list[tuple[User, str]]:
    """Enrol everyone, making the accounts that are missing. Returns each new one with its code."""
    by_name = {User.normalize_username(person.username): person for person in people}
    existing = User.objects.in_bulk(by_name, field_name="username")
    created = User.objects.bulk_create(
        User(**asdict(person) | {"username": name}, password=make_password(None))
        for name, person in by_name.items()
        if name not in existing
    )
    enrol(by.course, [*existing.values(), *created], role)
    audit.record(by, f"Added {len(by_name)} as {role}s, {len(created)} with new accounts")
    return list(zip(created, codes.issue(created), strict=True))


@transaction.atomic
def new_sign_in_code(by: Enrolment, person: Enrolment) -> str:
    """A code to choose a new password, for an account that reaches only `by`'s courses."""
    user = person.user
    taught = Enrolment.objects.filter(user=by.user, role=Role.INSTRUCTOR, active=True)
    beyond = user.enrolments.exclude(course__in=taught.values("course"), role=Role.STUDENT)
    if user.is_staff or user.creates_courses or beyond.exists():
        raise Refused(
            f"{user} is more than a student of your courses, so only the site administrator "
            "can reset this account."
        )
    audit.record(by, f"Issued a sign-in code for {user}")
    return codes.issue([user])[0]


@transaction.atomic
def change_membership(by: Enrolment, person: Enrolment, role: Role, active: bool) -> None:
    if (person.role, person.active) == (role, active):
        return
    if person.id == by.id:
        raise Refused("Ask another instructor to change your own role, so that one always remains.")
    person.role, person.active = role, active
    person.save(update_fields=["role", "active"])
    audit.record(by, f"Made {person} {role}" if active else f"Dropped {person}")


@transaction.atomic
def set_join_code(by: Enrolment, on: bool) -> None:
    by.course.join_code = codes.new_code() if on else ""
    by.course.save(update_fields=["join_code"])
    audit.record(by, "Made a new join code" if on else "Turned the join code off")


def course_to_join(typed: str) -> Course:
    course = Course.objects.exclude(join_code="").filter(join_code=codes.tidied(typed)).first()
    if course is None:
        raise Refused("That code is wrong, used or out of date. Check it with your instructor.")
    return course


def join(course: Course, user: User) -> None:
    if course.enrolments.filter(user=user, active=False).exists():
        raise Refused("You were removed from this course. Ask its instructor to add you again.")
    enrol(course, [user])
