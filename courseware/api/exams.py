"""An exam's conditions, applied to a token.

Each call names the page that does the same job, and invigilation judges a request for that page
from the same address. The token stands as one more device, which the invigilator sees and can
block. An exam that is tied to approved devices takes no token at all: one that was approved could
be used from any number of computers.
"""

import json
from contextlib import suppress
from typing import Any

from django.http import HttpRequest
from django.urls import ResolverMatch
from django.utils import timezone

from courseware.api.errors import Failure
from courseware.api.models import Token
from courseware.arrival import ARRIVED, arrival
from courseware.invigilation import lockdown, middleware
from courseware.invigilation.standing import Exam, exams_of

NO_PAGE = ""  # belongs to no exam


def _in_place_of(request: HttpRequest, token: Token, page: ResolverMatch) -> HttpRequest:
    stand_in = HttpRequest()
    stand_in.method, stand_in.resolver_match = request.method, page
    stand_in.META = {
        "REMOTE_ADDR": request.META.get("REMOTE_ADDR", ""),
        "HTTP_ACCEPT": "application/json",
        "HTTP_USER_AGENT": f"API token “{token.name}”",
        ARRIVED: arrival(request),
    }
    stand_in.COOKIES = {middleware.COOKIE: f"{token.id:032x}"}
    vars(stand_in)["session"] = {}
    return stand_in


def admit(request: HttpRequest, token: Token, name: str, named: dict[str, Any]) -> None:
    page = ResolverMatch(admit, (), named, url_name=name or "elsewhere")
    exams = exams_of(token.user_id, arrival(request), submission_id=named.get("submission_id", 0))
    if not exams:
        return
    for exam in exams:
        sitting = exam.attempt or request.method == "POST"
        if exam.approve_devices and sitting and lockdown.belongs_to(exam, page):
            raise Failure(403, f"{exam.title} is sat in one approved browser, so use its pages.")
    stand_in = _in_place_of(request, token, page)
    if refusal := middleware.judge(stand_in, token.user_id):
        raise Failure(403, json.loads(refusal.content)["error"])
    vars(request).update(vars(stand_in).get("pulse_extras", {}))


def admits(request: HttpRequest, token: Token, name: str, named: dict[str, Any]) -> bool:
    with suppress(Failure):
        admit(request, token, name, named)
        return True
    return False


def confining(request: HttpRequest, token: Token) -> Exam | None:
    """The closed-book exam under way, if any. It refuses a caller who may not sit it."""
    exam = next((each for each in exams_of(token.user_id, timezone.now()) if each.locks), None)
    if exam:
        admit(request, token, "assessment", {"course": exam.course, "slug": exam.slug})
    return exam
