"""Checking passwords. Guessing is slowed for each account, as a whole room shares one address.

The lock is looked at after the hash is worked out, in the statement that counts the try. So
however many guesses arrive at once, on however many hosts, only the free ones get an answer.
"""

from datetime import timedelta
from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.core.exceptions import ValidationError
from django.db.models import Case, F, When
from django.http import HttpRequest
from django.utils import timezone

from courseware.accounts.models import User
from courseware.prepared import Prepared

FREE_TRIES = 10
PAUSE = timedelta(minutes=1)
WAIT = "Too many wrong passwords. Wait a minute, then try again."

_active = Prepared(lambda user_id: User.objects.filter(id=user_id, is_active=True), int)
_throttle = Prepared(
    lambda user_id: User.objects.filter(id=user_id).values_list("failed_sign_ins", "locked_until"),
    int,
)


def is_password(user: User, password: str) -> bool:
    """Raises ValidationError while the account has to wait."""
    if user.locked_until and user.locked_until > timezone.now():
        raise ValidationError(WAIT)
    right, now = user.check_password(password), timezone.now()
    if not right:
        last_free = When(failed_sign_ins__gte=FREE_TRIES - 1, then=now + PAUSE)
        unlocked = User.objects.filter(id=user.id).exclude(locked_until__gt=now)
        if unlocked.update(failed_sign_ins=F("failed_sign_ins") + 1, locked_until=Case(last_free)):
            return False
        raise ValidationError(WAIT)
    failures, locked_until = _throttle.first(user.id) or (0, None)
    if locked_until and locked_until > now:
        raise ValidationError(WAIT)
    if failures:
        User.objects.filter(id=user.id).update(failed_sign_ins=0)
    return True


class ThrottledBackend(ModelBackend):
    def get_user(self, user_id: Any) -> User | None:
        return _active.first(user_id)

    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **kwargs: Any,
    ) -> User | None:
        if password is None:
            return None
        try:
            user = User.objects.get_by_natural_key(username)
        except User.DoesNotExist:
            User().set_password(password)  # takes as long as for a name that exists
            return None
        return user if is_password(user, password) and user.is_active else None
