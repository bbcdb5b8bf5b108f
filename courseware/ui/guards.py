"""Middleware: the limits on every request, and what every page has in common."""

import threading
import time
from collections import Counter
from collections.abc import Callable

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import SESSION_KEY
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme

from courseware.attempts.outages import pulse
from courseware.refusal import Refused
from courseware.ui.errors import error_page, wants_json

Handler = Callable[[HttpRequest], HttpResponse]


class GateMiddleware:
    """Runs first: believes only a trusted proxy, and refuses a large body without reading it."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        meta = request.META
        if meta.get("REMOTE_ADDR") in settings.TRUSTED_PROXIES and "HTTP_X_FORWARDED_FOR" in meta:
            meta["REMOTE_ADDR"] = meta["HTTP_X_FORWARDED_FOR"].rpartition(",")[2].strip()
        length = meta.get("CONTENT_LENGTH", "")
        if length.isdecimal() and int(length) > settings.MAX_REQUEST_BYTES:
            limit = settings.MAX_REQUEST_BYTES // 1024**2
            return error_page(request, 413, "That is too large", f"The limit is {limit} MB.")
        if not length and "HTTP_TRANSFER_ENCODING" in meta:  # Django would read it as empty
            advice = "Nothing was changed. Send it with a Content-Length, and not in chunks."
            return error_page(request, 411, "The request has no length", advice)
        if not request.path.startswith(settings.STATIC_URL):  # an outage's page needs its styles
            pulse.catch_up()
        return self.get_response(request)


class PageMiddleware:
    """The rate limit, private caching, and turning a refusal into a message."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response
        self.minute = 0
        self.requests: Counter[str] = Counter()
        self.counting = threading.Lock()

    def too_many(self, user: str | None, address: str = "") -> bool:
        limit = settings.REQUESTS_A_MINUTE if user else settings.ANONYMOUS_REQUESTS_A_MINUTE
        with self.counting:
            if (minute := int(time.monotonic() // 60)) != self.minute:
                self.minute, self.requests = minute, Counter()
            self.requests[user or address] += 1
            return self.requests[user or address] > limit

    def __call__(self, request: HttpRequest) -> HttpResponse:
        vars(request)["too_many"] = self.too_many  # for the API, once it knows a token's owner
        if self.too_many(request.session.get(SESSION_KEY), request.META.get("REMOTE_ADDR", "")):
            return error_page(request, 429, "Too many requests", "Wait a minute, then try again.")
        try:
            response = self.get_response(request)
        finally:
            timezone.deactivate()
        response.headers.setdefault("Cache-Control", "no-store")  # lab computers are shared
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, Refused):
            return None
        if wants_json(request):
            return JsonResponse({"error": str(error)}, status=400)
        back = request.headers.get("Referer", "")
        if request.method == "POST" and url_has_allowed_host_and_scheme(back, request.get_host()):
            messages.error(request, str(error))
            return redirect(back)
        return error_page(request, 403, "That can't be done now", str(error))
