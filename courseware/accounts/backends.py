"""Checking passwords. Guessing is slowed for each account, as a whole room shares one address."""

from datetime import timedelta
from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.core.exceptions import ValidationError
from django.db.models import F
from django.http import HttpRequest
from django.utils import timezone

from courseware.accounts.models import User
from courseware.prepared import Prepared

FREE_TRIES = 10
PAUSE = timedelta(minutes=1)

_active = Prepared(lambda user_id: User.objects.filter(id=user_id, is_active=True), int)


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
        now = timezone.now()
        account = User.objects.filter(username=User.normalize_username(username or ""))
        if account.filter(locked_until__gt=now).exists():
            raise ValidationError("Too many wrong passwords. Wait a minute, then try again.")
        user = super().authenticate(request, username, password, **kwargs)
        if user is None:
            account.update(failed_sign_ins=F("failed_sign_ins") + 1)
            account.filter(failed_sign_ins__gte=FREE_TRIES).update(locked_until=now + PAUSE)
        elif user.failed_sign_ins:
            account.update(failed_sign_ins=0)
        return user
