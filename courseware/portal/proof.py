"""Before a change to the ways into an account, the visitor shows again that it is theirs.

Those who have a password type it on the form itself (`ProofForm`). The others sign in afresh at
their university, which counts for a few minutes.
"""

import time
from collections.abc import Callable
from functools import wraps

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from courseware.accounts import identities
from courseware.accounts.models import User

PROVED = "proved"
SECONDS = 300


def owner(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise PermissionDenied
    return request.user


def note(request: HttpRequest, user: User) -> None:
    request.session[PROVED] = [user.id, time.time() + SECONDS]


def is_fresh(request: HttpRequest) -> bool:
    who, until = request.session.get(PROVED, (None, 0))
    return bool(who == request.user.pk and until > time.time())


def asks_who_you_are(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """For a view whose form is a `ProofForm`."""

    @wraps(view)
    def guarded(request: HttpRequest, **named: object) -> HttpResponse:
        user = owner(request)
        if user.has_password or is_fresh(request):
            return view(request, **named)
        connected = bool(settings.OIDC_ISSUER and identities.of(user))
        return render(request, "portal/accounts/confirm.html", {"connected": connected})

    return guarded
