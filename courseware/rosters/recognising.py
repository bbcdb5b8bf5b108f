"""Which accounts belong to a visitor whom the university names for the first time.

A name on an account proves little: an instructor or a stranger may have typed it. So a name opens
only an account that still waits for its owner, to which nobody has a password, and only one that
holds no more than whoever typed the name could hand out anyway. An account that is in use is
connected by someone who holds both it and the university's sign-in.
"""

from collections import Counter
from dataclasses import dataclass

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Lower

from courseware.accounts import codes, identities
from courseware.accounts.identities import Visitor
from courseware.accounts.models import User
from courseware.courses import people
from courseware.courses.models import Enrolment, Role
from courseware.refusal import Refused
from courseware.rosters import claiming
from courseware.rosters.models import Listing

MOST = 100  # accounts with one name that are looked at
GONE = "That is no longer waiting for you. Ask your instructor for a sign-in code."


@dataclass(frozen=True)
class Waiting:
    user: User
    places: list[Enrolment]

    def __str__(self) -> str:
        courses = ", ".join(str(place.course) for place in self.places)
        return f"{courses or 'No course yet'} (as {self.user})"


@dataclass(frozen=True)
class Found:
    waiting: list[Waiting]
    in_use: bool = False  # an account that someone has opened bears the name too
    doubtful: bool = False  # one that waits bears it, but might be somebody else's


def _named(name: str) -> QuerySet[User]:
    accounts = User.objects.filter(is_active=True).order_by("id")
    if settings.OIDC_MATCH == "email":
        return accounts.alias(address=Lower("email")).filter(address=name)
    # A row with nothing but a person's name gets a username that is made up from it.
    made_up = Listing.objects.filter(username="", email="", student_id="")
    listed = Q(asked_username=name) & ~Q(enrolments__listings__in=made_up)
    return accounts.filter(listed | Q(asked_username="", username=name))


def _from_administrator(user: User) -> bool:
    return not (user.email_from_staff if settings.OIDC_MATCH == "email" else user.asked_username)


def _may_open(each: Waiting) -> bool:
    """With no one instructor behind it, an account may hold a single course."""
    user, courses = each.user, [place.course_id for place in each.places]
    if _from_administrator(user):
        return True
    if user.vouched_by_id:
        theirs = Enrolment.objects.filter(user=user.vouched_by_id, role=Role.INSTRUCTOR)
        courses = list(theirs.filter(course__in=courses).values_list("course", flat=True))
    reached = (people.within_reach(course, user.vouched_by_id) for course in courses)
    return any(accounts.filter(id=user.id).exists() for accounts in reached)


def find(visitor: Visitor) -> Found:
    if not visitor.name:
        return Found([])
    named = list(_named(visitor.name)[:MOST])
    unopened = [user for user in named if not user.has_usable_password()]
    current = Enrolment.objects.filter(user__in=unopened, active=True)
    places = list(current.select_related("course").order_by("id"))
    waiting = [Waiting(user, [p for p in places if p.user_id == user.id]) for user in unopened]
    waiting = [each for each in waiting if each.places or _from_administrator(each.user)]
    rows = Counter(place.course_id for place in places)
    made_by_hand = sum(_from_administrator(each.user) for each in waiting)
    reused = bool(waiting) and identities.was_anothers(visitor)
    sure = [
        each
        for each in waiting
        if not reused
        and all(rows[place.course_id] == 1 for place in each.places)
        and not (made_by_hand > 1 and _from_administrator(each.user))
        and _may_open(each)
    ]
    sure.sort(key=lambda each: not _from_administrator(each.user))  # the one to keep comes first
    return Found(sure, len(unopened) < len(named), len(sure) < len(waiting))


def for_account(user: User, visitor: Visitor) -> list[Waiting]:
    """Courses that have listed someone who has an account already."""
    held = user.enrolments.values_list("course", flat=True)
    return [
        each
        for each in find(visitor).waiting
        if not (_from_administrator(each.user) or each.user.two_factor)
        and not any(place.course_id in held for place in each.places)
    ]


def _chosen(offered: list[Waiting], ids: list[int]) -> list[Waiting]:
    chosen = [each for each in offered if each.user.id in ids]
    if not chosen or len(chosen) < len(set(ids)):
        raise Refused(GONE)
    return chosen


@transaction.atomic
def add_courses(user: User, visitor: Visitor, ids: list[int]) -> None:
    """As if each course had mailed its invitation, and the visitor had accepted it."""
    codes.lock(user, *(User(id=each) for each in ids))
    if identities.account_of(visitor) != user:
        raise Refused(GONE)
    for each in _chosen(for_account(user, visitor), ids):
        for place in each.places:
            [code] = codes.issue([each.user], codes.Terms(place.course_id))
            claiming.add_to_account(codes.find(code), user)


@transaction.atomic
def open_accounts(visitor: Visitor, ids: list[int]) -> User:
    """The first becomes the visitor's own, and takes the courses of the others."""
    codes.lock(*(User(id=each) for each in ids))
    first, *others = _chosen(find(visitor).waiting, ids)
    identities.open_account(first.user, visitor)
    if others:
        add_courses(first.user, visitor, [each.user.id for each in others])
    return first.user
