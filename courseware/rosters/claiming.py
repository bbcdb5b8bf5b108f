"""Redeeming a code that an instructor issued. It opens one place in one course, never more.

If the account holds nothing beyond the issuer's courses, the code sets its password. If it does,
the place moves to a new account, and the old one is untouched. Someone who is already signed in
can take the place into their own account instead, which is how courses come together.
"""

from dataclasses import dataclass

from django.db import transaction

from courseware import locks
from courseware.accounts import codes, usernames
from courseware.accounts.models import SignInCode, User
from courseware.courses import audit, people
from courseware.courses.models import Course, Enrolment, Role
from courseware.refusal import Refused
from courseware.rosters import merging
from courseware.rosters.removal import forget_unused


@dataclass(frozen=True)
class Claim:
    code: SignInCode
    place: Enrolment | None  # None for a code that opens a whole account
    account: User | None  # whose password it sets; unsaved if the place is to move to it


def _place(code: SignInCode) -> Enrolment:
    places = Enrolment.objects.filter(course=code.course_id, active=True)
    place = places.select_related("user", "course").filter(user=code.user_id).first()
    issuers = places.filter(user=code.issued_by_id, role=Role.INSTRUCTOR)
    if (
        place is None
        or (place.is_staff and place.user.has_usable_password())
        or (code.issued_by_id and not issuers.exists())
    ):
        raise Refused(codes.UNKNOWN)
    return place


def claim_of(code: SignInCode) -> Claim:
    if code.course_id is None:
        return Claim(code, None, code.user)
    place = _place(code)
    user = place.user
    if people.within_reach(code.course_id, code.issued_by_id).filter(id=user.id).exists():
        return Claim(code, place, user)
    asked = user.asked_username or user.username
    apart = User(username=usernames.free([asked])[0], asked_username=asked)
    apart.first_name, apart.last_name = user.first_name, user.last_name
    apart.student_id, apart.vouched_by_id = user.student_id, code.issued_by_id
    return Claim(code, place, apart)


def _hand_over(place: Enrolment, user: User) -> None:
    former, place.user = place.user, user
    place.save(update_fields=["user"])
    SignInCode.objects.filter(user=former, course_id=place.course_id).delete()
    audit.record(place, f"A code moved {former} from {former.username} to {user.username}")
    forget_unused([former.id])


@transaction.atomic
def choose_password(code: SignInCode, hashed: str, email: str = "") -> User:
    """Whatever an instructor could have left on the account stops being a way into it."""
    locks.lock_id(Course, code.course_id or 0)
    locks.lock_id(User, code.user_id or 0)
    claim = claim_of(code)
    user = claim.account
    if user is None:
        raise Refused(codes.UNKNOWN)
    user.password = hashed
    if claim.place:
        user.email, user.email_from_staff = email or user.email, not email
        if user.vouched_by_id != code.issued_by_id:
            user.vouched_by = None
    codes.redeem(code, user)
    if claim.place and claim.place.user_id != user.id:
        _hand_over(claim.place, user)
    return user


@transaction.atomic
def add_to_account(code: SignInCode, user: User) -> Course:
    locks.lock_id(Course, code.course_id or 0)
    place = _place(code)
    own = place.course.enrolments.select_related("user", "course").filter(user=user).first()
    if own and (own.id == place.id or own.is_staff or place.is_staff or not own.active):
        raise Refused("This account already has a place in that course. The code was not used.")
    codes.spend(code)
    if own:
        merging.merge(own, [(own, place)])
    else:
        _hand_over(place, user)
    return place.course
