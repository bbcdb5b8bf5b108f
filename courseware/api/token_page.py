"""The page on which people make and revoke their tokens."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from courseware.api import tokens
from courseware.portal import proof
from courseware.portal.account_forms import ProofForm
from courseware.ui.forms import posted, refusals_on

LIVES = [(1, "A day"), (30, "30 days"), (180, "Six months"), (tokens.MAX_DAYS, "A year")]


class TokenForm(ProofForm):
    name = forms.CharField(max_length=80, help_text="Where you will use it, such as “My laptop”.")
    days = forms.TypedChoiceField(label="It lasts", choices=LIVES, coerce=int, initial=180)


def token_page(request: HttpRequest) -> HttpResponse:
    """Revoking needs no proof of who you are, so that a leaked token can always be ended."""
    user, now, secret = proof.owner(request), timezone.now(), ""
    if (revoked := request.POST.get("revoke", "")[:18]).isdecimal():
        tokens.revoke(user, int(revoked))
        messages.success(request, "That token no longer works.")
        return redirect("api_tokens")
    may_make = user.has_password or proof.is_fresh(request)
    form = TokenForm(user, posted(request)) if may_make else None
    if form is not None and form.is_valid():
        with refusals_on(form):
            secret = tokens.issue(user, form.cleaned_data["name"], form.cleaned_data["days"], now)
    context = {"form": form, "secret": secret, "tokens": tokens.live(user, now)}
    return render(request, "api/tokens.html", context)
