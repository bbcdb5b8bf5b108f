"""What a student can reach while sitting an exam.

One query gives a student's standing in all their exams, and each request is judged on it:

1. A session opened by an exam's code, or a closed-book attempt under way, confines the student to
   the pages that `lockdown` names as that exam's. Any other page is refused, whoever adds it.
2. A page of an attempt must come from the room's network and from an allowed device.

A request that passes leaves a verdict in the session, naming the attempt, the device and the
address. The busiest pages trust a verdict that matches, and make no query. Every pulse judges
afresh, but writes only if the verdict has changed or is half spent. It lapses, so holding the
pulses back gains little. A start leaves the first verdict, in the attempt's own transaction.
"""

import re
from collections.abc import Callable
from datetime import datetime
from typing import Any

from django.conf import settings
from django.contrib.auth import SESSION_KEY, user_logged_in
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse
from django.urls import ResolverMatch
from django.utils.crypto import salted_hmac

from courseware.arrival import arrival
from courseware.attempts.models import Attempt
from courseware.invigilation import devices, lockdown, networks, passes, refusals
from courseware.invigilation.models import Device
from courseware.invigilation.standing import Exam, exams_of

VERDICT = "exam_verdict"
VERDICT_SECONDS = 300
COOKIE = "device"
COOKIE_SECONDS = 365 * 24 * 3600
TOKEN = re.compile("[0-9a-f]{32}")


@receiver(user_logged_in)
def _start_afresh(request: HttpRequest, **_: object) -> None:
    """Django keeps a session's data when its own user signs in again."""
    request.session.pop(VERDICT, None)
    request.session.pop(passes.SESSION_KEY, None)


def _token(request: HttpRequest) -> str:
    """Names the browser, across sign-ins. Parallel requests agree on it before it has a cookie."""
    sent = request.COOKIES.get(COOKIE, "")
    if TOKEN.fullmatch(sent):
        return sent
    return salted_hmac(COOKIE, request.session.session_key or "", algorithm="sha1").hexdigest()[:32]


def _address(request: HttpRequest) -> str:
    return "".join(request.META.get("REMOTE_ADDR", "").split())[:45] or "unknown"


def _show(request: HttpRequest, verdict: dict[str, Any]) -> None:
    extras = {"announcements": verdict["announcements"]}
    vars(request).update(verdict=verdict, pulse_extras=extras)


def _cleared(request: HttpRequest, page: ResolverMatch, now: datetime) -> bool:
    verdict = request.session.get(VERDICT)
    if page.view_name not in lockdown.BUSIEST or not verdict or verdict["until"] < now.timestamp():
        return False
    if verdict["for"] != [page.kwargs["attempt_id"], _token(request), _address(request)]:
        return False
    _show(request, verdict)
    return True


def _remember(request: HttpRequest, exam: Exam, visitor: devices.Visitor, now: datetime) -> None:
    old, until = request.session.get(VERDICT, {}), now.timestamp() + VERDICT_SECONDS
    fresh = old.get("until", 0) > until - VERDICT_SECONDS / 2
    verdict = {
        "for": [exam.attempt, visitor.token, visitor.address],
        "course": exam.course,
        "announcements": exam.announcements,
        "until": old["until"] if fresh else until,
    }
    if verdict != old:
        request.session[VERDICT] = verdict
    _show(request, verdict)


def _forget(request: HttpRequest, attempt_id: int | None) -> None:
    if request.session.get(VERDICT, {}).get("for", [0])[0] == attempt_id:
        del request.session[VERDICT]


def _visitor(request: HttpRequest) -> devices.Visitor:
    """Of an attempt that is under way."""
    held = request.session.get(passes.SESSION_KEY)
    if held and not held["began"]:
        request.session[passes.SESSION_KEY] = held | {"began": True}
    browser = "".join(filter(str.isprintable, request.headers.get("User-Agent", "")[:200]))
    visitor = devices.Visitor(_token(request), _address(request), browser, bool(held))
    vars(request)["device_token"] = visitor.token
    return visitor


def welcome(request: HttpRequest, attempt: Attempt) -> None:
    """Admit the browser that is starting this attempt, so that its first page writes nothing."""
    exam: Exam | None = vars(request).get("entering")
    if exam and exam.id == attempt.assessment_id and request.session.session_key:
        visitor, now = _visitor(request), attempt.started
        devices.note_first(attempt.id, visitor, now)
        _remember(
            request, exam._replace(attempt=attempt.id, sitting=attempt.sitting_id), visitor, now
        )
        request.session.save()
        request.session.modified = False


def _at_the_door(request: HttpRequest, exam: Exam, now: datetime) -> HttpResponse | None:
    """For a page of this exam."""
    if exam.attempt is None:
        if request.method == "POST" and not networks.admit(exam.networks, _address(request)):
            return refusals.device(request, exam, Device.State.OUTSIDE)
        vars(request)["entering"] = exam
        return None
    visitor = _visitor(request)
    if (state := devices.admit(exam, visitor, now)) != Device.State.ALLOWED:
        _forget(request, exam.attempt)
        return refusals.device(request, exam, state)
    _remember(request, exam, visitor, now)
    return None


def _after_the_end(
    request: HttpRequest, page: ResolverMatch, exam: Exam, held: passes.Held
) -> HttpResponse | None:
    """A confined session lives on only to deliver late saves, and to hear that time is up."""
    sat = exam.latest if held["began"] or exam.latest != held["latest"] else None
    if page.view_name in ("save", "pulse") and page.kwargs["attempt_id"] == sat:
        return None
    if page.view_name == "save":
        return refusals.elsewhere(request, exam, page.view_name, confined=True)
    return refusals.signed_out(request, sat)


def judge(request: HttpRequest, user_id: int) -> HttpResponse | None:
    """The refusal, if there is one. A view that knows its user by other means must call this."""
    page, now = request.resolver_match, arrival(request)
    if page is None or _cleared(request, page, now):
        return None
    name = page.view_name
    submission = page.kwargs["submission_id"] if name in lockdown.OF_SUBMISSION else 0
    exams = exams_of(user_id, now, _token(request), submission)
    here = next((exam for exam in exams if lockdown.belongs_to(exam, page)), None)
    if held := request.session.get(passes.SESSION_KEY):
        own = next((exam for exam in exams if exam.pass_id == held["id"]), None)
        if own is None:
            return refusals.signed_out(request, None)
        if passes.is_spent(held, own, now):
            return _after_the_end(request, page, own, held)
        if here is not own:
            return refusals.elsewhere(request, own, name, confined=True)
    locking = [exam for exam in exams if exam.locks]
    if locking and here not in locking:
        _forget(request, here and here.attempt)
        return refusals.elsewhere(request, locking[0], name, confined=False)
    return _at_the_door(request, here, now) if here else None


class InvigilationMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        token = vars(request).get("device_token")
        if token and token != request.COOKIES.get(COOKIE):
            secure = settings.SESSION_COOKIE_SECURE
            response.set_cookie(
                COOKIE, token, COOKIE_SECONDS, secure=secure, httponly=True, samesite="Lax"
            )
        return response

    def process_view(self, request: HttpRequest, *_: object) -> HttpResponse | None:
        page, user_id = request.resolver_match, request.session.get(SESSION_KEY)
        if not user_id or (page and page.view_name in lockdown.ALWAYS):
            return None
        return judge(request, int(user_id))
