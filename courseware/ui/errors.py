"""Error pages."""

import sys

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from courseware.jobs import outages

RETRY_SECONDS = 2


def wants_json(request: HttpRequest) -> bool:
    asked = request.META.get("HTTP_ACCEPT") == "application/json"
    return asked or request.path.startswith("/api/v1/")


def error_page(request: HttpRequest, status: int, title: str, advice: str) -> HttpResponse:
    if wants_json(request):
        return JsonResponse({"error": f"{title}. {advice}"}, status=status)
    return render(request, "ui/error.html", {"title": title, "advice": advice}, status=status)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    advice = "Nothing was changed. Go back, reload the page and send it again. Cookies must be on."
    return error_page(request, 403, "That form was out of date", advice)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = "It was too large, or came by an address that this site does not answer to."
    return error_page(request, 400, "The request was refused", advice)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_page(request, 403, "That is not allowed", "Ask the site's administrator.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = "The address may be mistyped, or belong to a course that you are not in."
    return error_page(request, 404, "There is no such page", advice)


def _unavailable(request: HttpRequest, outage: outages.Outage, sending: bool) -> HttpResponse:
    outages.note(outage)
    advice = "Everything shown as saved or submitted is kept. " + (
        "What you just sent may not be: send it again in a moment."
        if sending
        else "Try again in a moment."
    )
    response = error_page(request, 503, outage.value, advice)
    response["Retry-After"], response["Cache-Control"] = RETRY_SECONDS, "no-store"
    vars(response)["_has_been_logged"] = True  # or Django logs a traceback for every request
    return response


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls this while it handles the error, whether a view or middleware raised it."""
    bare = HttpRequest()  # with no user or session, which the database would be asked for
    bare.path, bare.META = request.path, request.META
    if outage := outages.behind(sys.exception()):
        return _unavailable(bare, outage, sending=request.method not in ("GET", "HEAD"))
    advice = (
        "Everything shown as saved is kept. Try again, and tell your instructor if it persists."
    )
    return error_page(bare, 500, "Something went wrong on our side", advice)
