"""What a session knows of the visitor whom the university has named in it."""

import time

from django.http import HttpRequest

from courseware.accounts.identities import Visitor
from courseware.accounts.models import Identity

KEY = "oidc_visitor"  # who has yet to be given an account
SETTLED = "oidc_subject"
SECONDS = 600


def remember(request: HttpRequest, named: Visitor) -> None:
    request.session.cycle_key()
    request.session[KEY] = [named.subject, named.name, time.time() + SECONDS]


def visitor(request: HttpRequest) -> Visitor | None:
    subject, name, until = request.session.get(KEY, ("", "", 0))
    return Visitor(subject, name) if until > time.time() else None


def settle(request: HttpRequest, named: Visitor) -> None:
    """They have their account."""
    request.session.pop(KEY, None)
    request.session[SETTLED] = named.subject


def settled(request: HttpRequest, identity: Identity | None) -> Visitor | None:
    """A password doesn't show that a name is still its holder's: it may have passed on."""
    if identity and identity.subject == request.session.get(SETTLED):
        return Visitor(identity.subject, identity.name)
    return None
