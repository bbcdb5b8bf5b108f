"""Codes that people read from a slide or a slip of paper, and type."""

import re
from dataclasses import dataclass
from datetime import timedelta
from hashlib import sha256

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.dispatch import Signal
from django.utils import timezone
from django.utils.crypto import get_random_string

from courseware.accounts.models import Identity, SignInCode, User
from courseware.refusal import Refused

ALPHABET = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # nothing that looks like something else
LIFETIME = timedelta(days=14)
UNKNOWN = "That code is wrong, used or out of date. Ask whoever gave it to you for a new one."

# Sent with the user, inside the transaction, when an account may have passed into new hands.
changed_hands = Signal()


def new_code(groups: int = 3) -> str:
    return "-".join(get_random_string(4, ALPHABET) for _ in range(groups))


def tidied(typed: str) -> str:
    """The code as it was issued, whatever case, spaces and hyphens it was typed with."""
    return "-".join(re.findall(".{1,4}", re.sub(r"[\W_]", "", typed).upper()))


def digest(code: str) -> str:
    return sha256(tidied(code).encode()).hexdigest()


@dataclass(frozen=True)
class Terms:
    """What a code is good for. With no course, it opens the whole account."""

    course_id: int | None = None
    issued_by_id: int | None = None
    mailed: bool = False
    lifetime: timedelta = LIFETIME


WHOLE_ACCOUNT = Terms()


def lock(*users: User) -> None:
    """Changes to the ways into an account take turns, until the transaction ends."""
    rows = User.objects.filter(id__in=[user.id for user in users]).order_by("id")
    list(rows.select_for_update(no_key=True).values_list("id"))


@transaction.atomic
def store(given: list[tuple[User, str]], terms: Terms) -> None:
    """Each code replaces its user's earlier one for the same course, sent the same way."""
    same = {"course_id": terms.course_id, "mailed": terms.mailed}
    expires = timezone.now() + terms.lifetime
    users = [user for user, _ in given]
    lock(*users)
    SignInCode.objects.filter(user__in=users, **same).delete()
    SignInCode.objects.bulk_create(
        SignInCode(
            digest=digest(code), user=user, expires=expires, issued_by_id=terms.issued_by_id, **same
        )
        for user, code in given
    )


def issue(users: list[User], terms: Terms = WHOLE_ACCOUNT) -> list[str]:
    codes = [new_code() for _ in users]
    store(list(zip(users, codes, strict=True)), terms)
    return codes


@transaction.atomic
def issue_for_first_administrator() -> str | None:
    """Each web host prints its own, and all work until one is used."""
    if User.objects.filter(is_superuser=True).exists():
        SignInCode.objects.filter(user=None).delete()
        return None
    code = new_code(groups=6)
    SignInCode.objects.create(digest=digest(code), expires=timezone.now() + LIFETIME)
    return code


def _live(code: str) -> QuerySet[SignInCode]:
    live = SignInCode.objects.filter(digest=digest(code), expires__gt=timezone.now())
    return live.exclude(user__is_active=False)


def is_live(code: str) -> bool:
    return _live(code).exists()


def find(code: str) -> SignInCode:
    if found := _live(code).first():
        return found
    raise Refused(UNKNOWN)


def spend(code: SignInCode) -> None:
    """Of two requests with one code, one succeeds."""
    if not SignInCode.objects.filter(id=code.id).delete()[0]:
        raise Refused(UNKNOWN)


def end_other_ways_in(user: User) -> None:
    """All but the password and the second factor."""
    SignInCode.objects.filter(user=user).delete()
    Identity.objects.filter(user=user).delete()
    changed_hands.send(User, user=user)


def password_saved(instance: User, created: bool, **_: object) -> None:
    """Receives `post_save`. A password set in the admin or by a command is a reset too."""
    if not created and vars(instance).get("_password") is not None:
        end_other_ways_in(instance)


def _become_first_administrator(code: SignInCode, user: User) -> None:
    printed = SignInCode.objects.filter(user=None)
    live = code in printed.select_for_update().order_by("id")
    if not live or User.objects.filter(is_superuser=True).exists():
        raise Refused(UNKNOWN)
    printed.delete()
    user.is_staff = user.is_superuser = True


@transaction.atomic
def redeem(code: SignInCode, user: User) -> None:
    """Save the account with its new password, which ends every other way into it."""
    if user.id:
        lock(user)
    if code.user_id is None:
        _become_first_administrator(code, user)
    else:
        spend(code)
    user.failed_sign_ins, user.locked_until = 0, None
    # The rest of an existing account may have changed since it was read.
    ours = ["password", "email", "email_from_staff", "vouched_by"]
    try:
        user.save(update_fields=[*ours, "failed_sign_ins", "locked_until"] if user.id else None)
    except IntegrityError:
        raise Refused("Somebody has just taken that username. Try again.") from None
    end_other_ways_in(user)


@transaction.atomic
def set_own_password(user: User, hashed: str) -> None:
    user.password = hashed
    User.objects.filter(id=user.id).update(password=hashed)
    SignInCode.objects.filter(user=user).delete()


@transaction.atomic
def set_own_email(user: User, address: str) -> None:
    user.email, user.email_from_staff = address, False
    user.save(update_fields=["email", "email_from_staff"])
    SignInCode.objects.filter(user=user, mailed=True).delete()
