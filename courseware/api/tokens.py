"""Personal tokens.

A token is sealed with the hash that also keeps its owner's sessions alive. So whatever signs them
out everywhere, such as a new password or turning on two-factor sign-in, ends their tokens too.
"""

from datetime import datetime, timedelta
from hashlib import sha256

from django.db import transaction
from django.db.models import QuerySet
from django.utils.crypto import constant_time_compare, get_random_string

from courseware.accounts import codes
from courseware.accounts.models import User
from courseware.api.models import Token
from courseware.prepared import Prepared
from courseware.refusal import Refused

PREFIX = "hld_"  # lets people and secret scanners tell what it is
MAX_TOKENS = 20  # of one account
MAX_DAYS = 365
NOTED_EVERY = timedelta(hours=1)

_by_digest: Prepared[Token] = Prepared(
    lambda digest: Token.objects.filter(digest=digest, user__is_active=True).select_related("user"),
    str,
)


def _digest(secret: str) -> str:
    return sha256(secret.encode()).hexdigest()


def live(user: User, now: datetime) -> QuerySet[Token]:
    sealed = Token.objects.filter(user=user, seal=user.get_session_auth_hash())
    return sealed.filter(expires__gt=now).order_by("-id")


@transaction.atomic
def issue(user: User, name: str, days: int, now: datetime) -> str:
    """Returns the secret, which can't be read again."""
    codes.lock(user)
    Token.objects.filter(user=user).exclude(id__in=live(user, now)).delete()
    if live(user, now).count() >= MAX_TOKENS:
        raise Refused(f"You have {MAX_TOKENS} tokens, which is the limit. Revoke one first.")
    secret = PREFIX + get_random_string(40)
    Token.objects.create(
        user=user,
        name=name,
        digest=_digest(secret),
        seal=user.get_session_auth_hash(),
        created=now,
        expires=now + timedelta(days=min(days, MAX_DAYS)),
    )
    return secret


def use(secret: str, now: datetime) -> Token | None:
    """The live token with this secret, and its user."""
    token = _by_digest.first(_digest(secret))
    if token is None or token.expires <= now:
        return None
    if not constant_time_compare(token.seal, token.user.get_session_auth_hash()):
        return None
    if token.last_used is None or token.last_used + NOTED_EVERY <= now:
        Token.objects.filter(id=token.id).update(last_used=now)
    return token


def revoke(user: User, token_id: int) -> None:
    Token.objects.filter(user=user, id=token_id).delete()


def revoke_all(user: User, **_: object) -> None:
    Token.objects.filter(user=user).delete()


def revoke_if_inactive(instance: User, **_: object) -> None:
    """Or they would work again if the account came back."""
    if not instance.is_active:
        revoke_all(instance)
