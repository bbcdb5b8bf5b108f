"""Connecting accounts to people whom the OpenID Connect provider has named."""

from dataclasses import dataclass

from django.conf import settings
from django.db import IntegrityError, transaction
from django.utils.crypto import get_random_string

from courseware.accounts import codes
from courseware.accounts.models import NO_PASSWORD, Identity, User
from courseware.refusal import Refused


@dataclass(frozen=True)
class Visitor:
    """The subject says who they are for good. A name can pass to somebody else."""

    subject: str
    name: str  # the address or username that the provider vouches for, if any


def of(user: User) -> Identity | None:
    return Identity.objects.filter(user=user, issuer=settings.OIDC_ISSUER).first()


def account_of(visitor: Visitor) -> User | None:
    """It also notes a change of name."""
    known = Identity.objects.filter(issuer=settings.OIDC_ISSUER, subject=visitor.subject)
    identity = known.select_related("user").first()
    if identity and identity.name != visitor.name:
        known.update(name=visitor.name)
    return identity.user if identity else None


def was_anothers(visitor: Visitor) -> bool:
    namesakes = Identity.objects.filter(issuer=settings.OIDC_ISSUER, name=visitor.name)
    return namesakes.exclude(subject=visitor.subject).exists()


@transaction.atomic
def connect(user: User, visitor: Visitor) -> None:
    codes.lock(user)
    Identity.objects.filter(user=user).exclude(issuer=settings.OIDC_ISSUER).delete()
    try:
        Identity.objects.create(
            user=user, issuer=settings.OIDC_ISSUER, subject=visitor.subject, name=visitor.name
        )
    except IntegrityError:
        raise Refused(
            "That sign-in, or this account, is connected to another already. "
            "Disconnect it first, or ask the site's administrator."
        ) from None


def do_without_password(user: User) -> None:
    user.password = NO_PASSWORD + get_random_string(32)
    user.save(update_fields=["password"])


@transaction.atomic
def open_account(user: User, visitor: Visitor) -> None:
    """Give a waiting account to its owner. The codes that were issued for it stop working."""
    do_without_password(user)
    codes.end_other_ways_in(user)
    connect(user, visitor)


@transaction.atomic
def disconnect(user: User) -> None:
    """An account with no password goes back to waiting for its owner.

    A name that the university has confirmed no longer rests on an instructor's word, so it opens
    the account again however many courses that holds by now.
    """
    connected = Identity.objects.filter(user=user)
    if not user.has_password:
        confirmed = connected.exclude(name="").values_list("name", flat=True)
        if user.email.lower() in confirmed:
            user.email_from_staff = False
        if user.username in confirmed:
            user.asked_username = ""
        user.set_unusable_password()
        user.save(update_fields=["password", "email_from_staff", "asked_username"])
    user.end_sessions()
    connected.delete()
