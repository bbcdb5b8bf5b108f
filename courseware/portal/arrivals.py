"""A visitor whom the university has named, and who has yet to be given an account."""

import time

from django.http import HttpRequest

from courseware.accounts.identities import Visitor

KEY = "oidc_visitor"
SECONDS = 600


def remember(request: HttpRequest, named: Visitor) -> None:
    request.session.cycle_key()
    request.session[KEY] = [named.subject, named.name, time.time() + SECONDS]


def visitor(request: HttpRequest) -> Visitor | None:
    subject, name, until = request.session.get(KEY, ("", "", 0))
    return Visitor(subject, name) if until > time.time() else None


def forget(request: HttpRequest) -> None:
    request.session.pop(KEY, None)
