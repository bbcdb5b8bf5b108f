"""Holding a sign-in back until its second factor is given.

Every way in ends in Django's `login`, so the hold is placed there, and a new way can't forget it.
What names the user is moved aside in the session, which leaves the visitor anonymous. `release`
moves it back without another `login`, so whatever else the way in left stays, such as the note
that confines a session to one exam.
"""

import time

from django.contrib.auth import BACKEND_SESSION_KEY, HASH_SESSION_KEY, SESSION_KEY
from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest
from django.utils.crypto import constant_time_compare

from courseware.accounts.models import User

HELD = "held_sign_in"
SECONDS = 600


def hold(request: HttpRequest, user: User, **_: object) -> None:
    """Receives `user_logged_in`."""
    session = request.session
    session.pop(HELD, None)
    if user.two_factor:
        names = (SESSION_KEY, BACKEND_SESSION_KEY, HASH_SESSION_KEY)
        aside = {name: session.pop(name) for name in names}
        session[HELD] = {"aside": aside, "until": time.time() + SECONDS}
        request.user = AnonymousUser()


def held_user(request: HttpRequest) -> User | None:
    held = request.session.get(HELD)
    if not held or held["until"] < time.time():
        return None
    user = User.objects.filter(id=held["aside"][SESSION_KEY], is_active=True).first()
    signed = held["aside"][HASH_SESSION_KEY]
    return user if user and constant_time_compare(user.get_session_auth_hash(), signed) else None


def release(request: HttpRequest) -> None:
    """Only after `two_factor.check`."""
    request.session.cycle_key()
    request.session.update(request.session.pop(HELD)["aside"])
