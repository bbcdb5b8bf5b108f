"""Bringing a university sign-in together with an account, or with the courses that list it."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from courseware.accounts import identities
from courseware.accounts.models import User
from courseware.portal import arrivals, proof
from courseware.portal.account_forms import CoursesForm, ProofForm
from courseware.portal.entering import next_of
from courseware.portal.views.oidc import enter, failure
from courseware.portal.views.own_account import done, form_page
from courseware.refusal import Refused
from courseware.rosters import recognising
from courseware.ui.forms import posted, refusals_on

PAGE = "portal/accounts/oidc_courses.html"


def _more_courses(request: HttpRequest, user: User) -> HttpResponse:
    visitor = arrivals.settled(request, identities.of(user))
    if not visitor or not (offered := recognising.for_account(user, visitor)):
        return redirect("account")
    form = CoursesForm(offered, posted(request))
    if form.is_valid():
        with refusals_on(form):
            recognising.add_courses(user, visitor, form.cleaned_data["accounts"])
            messages.success(request, "They are now among your courses.")
            return redirect("home")
    return render(request, PAGE, {"form": form, "name": visitor.name})


@login_not_required
def courses(request: HttpRequest) -> HttpResponse:
    if not settings.OIDC_ISSUER:
        raise Http404
    if isinstance(request.user, User):
        return _more_courses(request, request.user)
    visitor = arrivals.visitor(request)
    if not visitor or not (found := recognising.find(visitor)).waiting:
        return failure(request, "stale", next_of(request))
    form = CoursesForm(found.waiting, posted(request))
    if form.is_valid():
        with refusals_on(form):
            user = recognising.open_accounts(visitor, form.cleaned_data["accounts"])
            return enter(request, user, visitor, next_of(request))
    return render(request, PAGE, {"form": form, "name": visitor.name, "found": found})


@proof.asks_who_you_are
def connect(request: HttpRequest) -> HttpResponse:
    user, visitor = proof.owner(request), arrivals.visitor(request)
    if visitor is None:
        return redirect("account")
    data = posted(request)
    form = forms.Form(data) if proof.is_fresh(request) else ProofForm(user, data)
    if form.is_valid():
        with refusals_on(form):
            identities.connect(user, visitor)
            arrivals.settle(request, visitor)
            return done(request, "From now on, your university's sign-in opens this account.")
    who = visitor.name or "Whoever has just signed in at the university"
    lead = f"{who} will be able to open the account {user.username}. Go on only if that is you."
    title = "Connect your university sign-in"
    return form_page(request, form=form, title=title, lead=lead, verb="Connect")


def disconnect(request: HttpRequest) -> HttpResponse:
    user = proof.owner(request)
    if not user.has_password:
        raise Refused("Choose a password first, or you would have no way in.")
    form = ProofForm(user, posted(request))
    if form.is_valid():
        identities.disconnect(user)
        return done(request, "It is disconnected. You are signed out everywhere else.")
    title, lead = "Disconnect your university sign-in", "You will sign in with your password."
    return form_page(request, form=form, title=title, lead=lead, verb="Disconnect")


site_urlpatterns = [
    path("oidc/courses/", courses, name="oidc_courses"),
    path("account/university/connect/", connect, name="oidc_connect"),
    path("account/university/disconnect/", disconnect, name="oidc_disconnect"),
]
