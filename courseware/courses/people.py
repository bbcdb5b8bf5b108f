"""Who is in a course, and how far an instructor's hand reaches.

An instructor can always get into an account that they made, since they see its code. So a name
in a list never joins a course to an account that anybody else may hold: it makes a new account,
with a number after the username if that is taken. Only the holder of both a course's code and an
account's password can bring the two together (rosters/claiming.py).
"""

from collections.abc import Iterable
from dataclasses import asdict, dataclass

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX, make_password
from django.db import transaction
from django.db.models import Exists, Max, OuterRef, Q, QuerySet
from django.dispatch import Signal

from courseware.accounts import codes, usernames
from courseware.accounts.models import User
from courseware.courses import audit
from courseware.courses.models import Course, Enrolment, Role
from courseware.courses.names import BY_NAME
from courseware.locks import lock, lock_usernames
from courseware.refusal import Refused

MAX_PEOPLE = 20_000
MAX_COURSES = 1_000  # made by one account
LEFT = "You are no longer in this course. Ask its instructor."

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
    return current.order_by(*BY_NAME)


@transaction.atomic
def create_course(by: User, title: str, time_zone: str = "UTC") -> Enrolment:
    lock(by)
    if by.enrolments.filter(seat=0).count() >= MAX_COURSES:  # a course's maker has its first seat
        raise Refused(
            f"An account can make at most {MAX_COURSES:,} courses. Ask a colleague to make this "
            "one and add you as an instructor."
        )
    course = Course.objects.create(title=title, time_zone=time_zone)
    return Enrolment.objects.create(course=course, user=by, role=Role.INSTRUCTOR, seat=0)


def unclaimed(course: Course) -> QuerySet[Enrolment]:
    """Those who have yet to choose a password."""
    waiting = course.enrolments.filter(user__password__startswith=UNUSABLE_PASSWORD_PREFIX)
    return waiting.filter(active=True).select_related("user")


def within_reach(course_id: int, instructor_id: int | None) -> QuerySet[User]:
    """Accounts with nothing beyond this course, except as students of the same instructor."""
    taught = Enrolment.objects.filter(user_id=instructor_id or 0, role=Role.INSTRUCTOR, active=True)
    own = Q(course_id=course_id) | Q(course__in=taught.values("course"), role=Role.STUDENT)
    beyond = Enrolment.objects.filter(user=OuterRef("pk")).exclude(own)
    ordinary = User.objects.filter(is_staff=False, is_superuser=False, can_teach=False)
    return ordinary.exclude(Exists(beyond))


def check_room(course: Course, more: int) -> None:
    if course.enrolments.count() + more > MAX_PEOPLE:
        raise Refused(f"A course holds at most {MAX_PEOPLE:,} people.")


@transaction.atomic
def seat(course: Course, users: list[User], role: Role, active: bool = True) -> list[Enrolment]:
    """Give a place to people who have none in the course."""
    lock(course)
    check_room(course, len(users))
    first = course.enrolments.aggregate(last=Max("seat", default=-1))["last"] + 1
    return Enrolment.objects.bulk_create(
        Enrolment(course=course, user=user, role=role, seat=number, active=active)
        for number, user in enumerate(users, start=first)
    )


@transaction.atomic
def enrol(course: Course, users: list[User], role: Role = Role.STUDENT) -> None:
    """Give the role to those who are new or were dropped. Current members keep theirs."""
    lock(course)
    known = course.enrolments.filter(user__in=users)
    known.filter(active=False).update(active=True, role=role)
    known_ids = set(known.values_list("user_id", flat=True))
    seat(course, [user for user in users if user.id not in known_ids], role)
    class_grew.send(Course, course=course)


def _could_be(user: User, person: Person) -> bool:
    pairs = ((user.student_id, person.student_id), (user.last_name, person.last_name))
    return all(a.casefold() == b.casefold() for a, b in pairs if a and b)


def own_accounts(by: Enrolment, people: Iterable[Person]) -> dict[Person, User]:
    """The accounts that this instructor made for these people, and that only they vouch for."""
    made = User.objects.filter(vouched_by=by.user_id, is_active=True)
    by_name = {person: User.normalize_username(person.username) for person in people}
    found = made.filter(asked_username__in=by_name.values()).order_by("id")
    namesakes: dict[str, list[User]] = {}
    for user in found:
        namesakes.setdefault(user.asked_username, []).append(user)
    return {
        person: user
        for person, name in by_name.items()
        for user in namesakes.get(name, [])
        if _could_be(user, person)
    }


@transaction.atomic(savepoint=False)
def make_accounts(by: Enrolment, people: list[Person]) -> list[User]:
    lock_usernames()
    wanted = [User.normalize_username(person.username) for person in people]
    no_password = make_password(None)
    return User.objects.bulk_create(
        User(
            **asdict(person) | {"username": given},
            asked_username=asked,
            password=no_password,
            email_from_staff=True,
            vouched_by_id=by.user_id,
        )
        for person, asked, given in zip(people, wanted, usernames.free(wanted), strict=True)
    )


def _known(by: Enrolment, people: dict[str, Person], role: Role) -> dict[str, User]:
    known = {user.asked_username: user for user in own_accounts(by, people.values()).values()}
    members = User.objects.filter(enrolments__course=by.course)
    known |= {user.asked_username: user for user in members.filter(asked_username__in=people)}
    # The site's administrator vouches for a colleague. Any other username may be a squatter's.
    named = User.objects.filter(username__in=people)
    colleagues = [user for user in named if user.is_privileged and role != Role.STUDENT]
    usable = [*members.filter(username__in=people), *colleagues]
    return known | {user.username: user for user in usable}


@transaction.atomic
def add_people(by: Enrolment, people: list[Person], role: Role) -> list[tuple[User, str]]:
    """Enrol everyone, making the accounts that are missing. Returns each new one with its code."""
    lock(by.course)
    by_name = {User.normalize_username(person.username): person for person in people}
    known = _known(by, by_name, role)
    created = make_accounts(by, [person for name, person in by_name.items() if name not in known])
    enrol(by.course, [*set(known.values()), *created], role)
    audit.record(by, f"Added {len(by_name)} as {role}s, {len(created)} with new accounts")
    return _slips(by, created)


def _slips(by: Enrolment, users: list[User]) -> list[tuple[User, str]]:
    return list(zip(users, codes.issue(users, codes.Terms(by.course_id, by.user_id)), strict=True))


@transaction.atomic
def new_sign_in_codes(by: Enrolment, people: list[Enrolment]) -> list[tuple[User, str]]:
    """Codes that open each person's place in this course, and nothing else."""
    for person in people:
        if not person.active:
            raise Refused(f"{person} was dropped. Bring them back first.")
        if person.user.is_privileged or (person.is_staff and person.user.has_usable_password()):
            raise Refused(
                f"{person} is more than a student, so only the site administrator can reset "
                "this account."
            )
    whom = people[0] if len(people) == 1 else f"each of {len(people)} people"
    audit.record(by, f"Issued a sign-in code for {whom}")
    return _slips(by, [person.user for person in people])


@transaction.atomic
def change_membership(by: Enrolment, person: Enrolment, role: Role, active: bool) -> None:
    if (person.role, person.active) == (role, active):
        return
    if person.id == by.id:
        raise Refused("Ask another instructor to change your own role, so that one always remains.")
    lock(by.course)
    if not Enrolment.objects.filter(id=by.id, role=Role.INSTRUCTOR, active=True).exists():
        raise Refused("You are no longer an instructor of this course, so nothing was changed.")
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


@transaction.atomic
def join(course: Course, user: User) -> None:
    lock(course)
    if course.enrolments.filter(user=user, active=False).exists():
        raise Refused("You were removed from this course. Ask its instructor to add you again.")
    enrol(course, [user])


def giving_way(course: Course, username: str) -> User | None:
    """An account that waits unused in this course alone yields to a student who types its name."""
    waiting = unclaimed(course).filter(role=Role.STUDENT).values("user")
    made_here = within_reach(course.id, None).exclude(asked_username="")
    return made_here.filter(id__in=waiting, username=username).first()


@transaction.atomic
def join_as_newcomer(course: Course, user: User) -> None:
    lock(course)
    lock_usernames()
    if waiting := giving_way(course, user.username):
        [waiting.username] = usernames.free([user.username])
        waiting.save(update_fields=["username"])
    if User.objects.filter(username=user.username).exists():
        raise Refused("That username has just been taken. If that was you, sign in.")
    user.save()
    join(course, user)
