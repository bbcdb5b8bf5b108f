"""Error pages."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render


def wants_json(request: HttpRequest) -> bool:
    return request.META.get("HTTP_ACCEPT") == "application/json"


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


def server_error(request: HttpRequest) -> HttpResponse:
    advice = (
        "Everything shown as saved is kept. Try again, and tell your instructor if it persists."
    )
    return error_page(HttpRequest(), 500, "Something went wrong on our side", advice)
