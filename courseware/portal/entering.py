"""Where a visitor goes once a way in has accepted them."""

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

from courseware.accounts import holding

LONGEST_NEXT = 1000


def next_of(request: HttpRequest) -> str:
    """The page that was asked for, if it is on this site."""
    asked = request.POST.get("next") or request.GET.get("next", "")
    ours = url_has_allowed_host_and_scheme(asked, request.get_host(), request.is_secure())
    plain = asked.startswith("/") and asked.isprintable() and len(asked) <= LONGEST_NEXT
    return asked if ours and plain else "/"


def onward(request: HttpRequest, url: str) -> HttpResponse:
    if holding.HELD in request.session:
        return redirect(reverse("second_factor", query={"next": url}))
    return HttpResponseRedirect(url)
