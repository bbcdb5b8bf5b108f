"""What a student is shown in place of a page that an exam keeps from them.

A script gets JSON with an error status, so the browser keeps any answer that it was sending.
"""

from typing import Any

from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from courseware.attempts.ending import settled
from courseware.attempts.models import Attempt
from courseware.invigilation.lockdown import way_back
from courseware.invigilation.models import Device
from courseware.invigilation.standing import Exam

KEPT = "Saved answers are safe, and any others wait in this browser."
BY_STATE = {
    Device.State.WAITING: (
        "This device needs approval",
        f"Raise your hand and ask the invigilator to approve it. {KEPT}",
    ),
    Device.State.BLOCKED: ("This device is blocked", f"Speak to the invigilator. {KEPT}"),
    Device.State.OUTSIDE: (
        "You are not on the exam room's network",
        f"Connect to it, and turn off any VPN or mobile data. {KEPT}",
    ),
}


def _refuse(
    request: HttpRequest, title: str, advice: str, status: int = 403, **more: Any
) -> HttpResponse:
    if request.headers.get("Accept") == "application/json":
        return JsonResponse({"error": f"{title}. {advice}"}, status=status)
    context = {"title": title, "advice": advice, **more}
    return render(request, "portal/invigilation/refused.html", context, status=status)


def elsewhere(request: HttpRequest, exam: Exam, name: str, confined: bool) -> HttpResponse:
    if name == "home":  # where signing in leads
        return redirect(way_back(exam))
    title, advice = f"You are sitting {exam.title}", "Other pages open again once you hand it in."
    if confined:
        title = f"Your code is for {exam.title} only"
        advice = "For anything else, sign in with your password."
    # On a 404 the exam's page leaves other work's waiting answers in storage, with no alarm.
    return _refuse(request, title, advice, 404 if name == "save" else 403, back=way_back(exam))


def device(request: HttpRequest, exam: Exam, state: Device.State) -> HttpResponse:
    waits = state == Device.State.WAITING and request.method == "GET"
    return _refuse(request, *BY_STATE[state], again=way_back(exam), waits=waits)


def signed_out(request: HttpRequest, attempt_id: int | None) -> HttpResponse:
    """End a confined session, with the receipt of the attempt that it sat."""
    logout(request)
    ended = settled(list(Attempt.objects.filter(id=attempt_id or 0)), timezone.now())
    if ended:
        advice = "You are now signed out, as your code was for this exam only."
        context = {"title": ended[0].get_ending_display(), "advice": advice, "attempt": ended[0]}
        return render(request, "portal/invigilation/refused.html", context)
    return _refuse(request, "Your code has run out", "Ask the invigilator for a new one.", 401)
