"""The trip to the university's sign-in page and back, by OpenID Connect.

A trip starts from a link: the content security policy would stop a form from leaving the site.
What it must remember travels in a signed cookie, named after its `state`, so any web host can
finish it, several tabs don't collide, and starting one writes nothing.
"""

import re
import time
from dataclasses import asdict
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, logout
from django.contrib.auth.decorators import login_not_required
from django.core import signing
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.crypto import salted_hmac
from django.utils.html import format_html

from courseware.accounts import identities
from courseware.accounts.identities import Visitor
from courseware.accounts.models import User
from courseware.portal import arrivals, proof
from courseware.portal.entering import next_of, onward
from courseware.rosters import recognising

COOKIE = "oidc-{}"
SECONDS = 900
MOST_TRIPS = 4  # under way in one browser, whose cookies must fit in a request
STATUS = {"unavailable": 503, "rejected": 502, "not afresh": 502, "stale": 400}


def failure(request: HttpRequest, cause: str, after: str = "/", **more: Any) -> HttpResponse:
    context = {"cause": cause, "next": after, **more}
    status = STATUS.get(cause, 403)
    return render(request, "portal/accounts/oidc_failure.html", context, status=status)


def _way_back(request: HttpRequest) -> str:
    return request.build_absolute_uri(settings.PUBLIC_URL + reverse("oidc_return"))


def _session(request: HttpRequest) -> str:
    return salted_hmac(__name__, request.session.session_key or "", algorithm="sha256").hexdigest()


def _depart(request: HttpRequest, purpose: str) -> HttpResponse:
    if not settings.OIDC_ISSUER:
        raise Http404
    from courseware.accounts.provider import Unavailable, provider

    after = next_of(request)
    try:
        left = provider().depart(_way_back(request), afresh=purpose == "confirm")
    except Unavailable:
        return failure(request, "unavailable", after)
    trip = {"left": asdict(left) | {"url": ""}, "for": purpose, "next": after, "at": time.time()}
    response = HttpResponseRedirect(left.url)
    earlier = [name for name in request.COOKIES if re.fullmatch(COOKIE.format(r"\w+"), name, re.A)]
    for name in earlier[: 1 - MOST_TRIPS]:
        response.delete_cookie(name, path="/oidc/")
    response.set_cookie(
        COOKIE.format(left.state),
        signing.dumps(trip | {"session": _session(request)}, salt=__name__, compress=True),
        SECONDS,
        path="/oidc/",
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


@login_not_required
def start(request: HttpRequest) -> HttpResponse:
    return _depart(request, "sign in")


def confirm(request: HttpRequest) -> HttpResponse:
    return _depart(request, "confirm")


def link(request: HttpRequest) -> HttpResponse:
    return _depart(request, "connect")


def enter(request: HttpRequest, user: User, visitor: Visitor, after: str) -> HttpResponse:
    if not user.is_active:
        return failure(request, "inactive")
    login(request, user)
    arrivals.settle(request, visitor)
    if recognising.for_account(user, visitor):
        note = 'Another course has you on its list. <a href="{}">Add it to your account</a>'
        messages.info(request, format_html(note, reverse("oidc_courses")))
    return onward(request, after)


def _sign_in(request: HttpRequest, visitor: Visitor, after: str) -> HttpResponse:
    if user := identities.account_of(visitor):
        return enter(request, user, visitor, after)
    logout(request)  # whoever used this browser before must not be offered this visitor
    found = recognising.find(visitor)
    if len(found.waiting) == 1 and not (found.in_use or found.doubtful):
        user = recognising.open_accounts(visitor, [found.waiting[0].user.id])
        return enter(request, user, visitor, after)
    arrivals.remember(request, visitor)
    if found.waiting:
        return redirect(reverse("oidc_courses", query={"next": after}))
    cause = "doubtful" if found.doubtful else "in use" if found.in_use else "unknown"
    return failure(request, cause if visitor.name else "nameless", after, name=visitor.name)


def _arrive(request: HttpRequest, trip: dict[str, Any]) -> HttpResponse:
    from courseware.accounts.provider import Departure, NotAfresh, Rejected, Unavailable, provider

    purpose, after, code = trip["for"], trip["next"], request.GET.get("code", "")
    if purpose != "sign in" and trip["session"] != _session(request):
        return failure(request, "stale")
    if "error" in request.GET or not 0 < len(code) <= 4096:
        return failure(request, "declined", after, error=request.GET.get("error", "")[:60])
    since = trip["at"] if purpose == "confirm" else None
    try:
        visitor = provider().identify(code, Departure(**trip["left"]), _way_back(request), since)
    except Unavailable:
        return failure(request, "unavailable", after)
    except Rejected as error:
        return failure(request, "not afresh" if isinstance(error, NotAfresh) else "rejected", after)
    if purpose == "connect":
        arrivals.remember(request, visitor)
        return redirect("oidc_connect")
    if purpose == "confirm":
        if identities.account_of(visitor) != proof.owner(request):
            return failure(request, "somebody else")
        proof.note(request, proof.owner(request))
        return HttpResponseRedirect(after)
    return _sign_in(request, visitor, after)


@login_not_required
def come_back(request: HttpRequest) -> HttpResponse:
    if not settings.OIDC_ISSUER:
        raise Http404
    state = request.GET.get("state", "")
    try:
        cookie = request.COOKIES.get(COOKIE.format(state), "")
        trip = signing.loads(cookie, salt=__name__, max_age=SECONDS)
    except signing.BadSignature:
        return failure(request, "stale")
    if trip["left"]["state"] != state:
        return failure(request, "stale")
    response = _arrive(request, trip)
    response.delete_cookie(COOKIE.format(state), path="/oidc/")
    return response


site_urlpatterns = [
    path("oidc/start/", start, name="oidc_start"),
    path("oidc/confirm/", confirm, name="oidc_confirm"),
    path("oidc/link/", link, name="oidc_link"),
    path("oidc/return/", come_back, name="oidc_return"),
]
