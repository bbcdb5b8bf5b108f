"""Signing in, one-time codes, join codes and password resets."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils import timezone

from courseware.accounts import codes, holding
from courseware.accounts.models import SignInCode, User
from courseware.courses import people
from courseware.invigilation import passes
from courseware.portal import arrivals, proof
from courseware.portal.account_forms import JoinForm, ResetForm, SecondFactorForm, WelcomeForm
from courseware.portal.entering import next_of, onward
from courseware.portal.forms import CodeForm, NewAccountForm, SignInForm
from courseware.rosters import claiming, resets
from courseware.ui.forms import posted, refusals_on


class SignIn(auth.LoginView):
    template_name = "portal/sign_in.html"
    form_class = SignInForm

    def get(self, request: HttpRequest, *args: Any, **named: Any) -> HttpResponse:
        if holding.held_user(request):
            return onward(request, next_of(request))
        return super().get(request, *args, **named)

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        university = settings.OIDC_LABEL if settings.OIDC_ISSUER else ""
        connecting = university and self.get_redirect_url() == reverse("oidc_connect")
        ours = {"university": university, "connecting": connecting}
        context = super().get_context_data(sends_mail=settings.EMAIL_ENABLED, **ours, **context)
        if university and not connecting:  # the keyboard would start past the button
            context["form"].fields["username"].widget.attrs["autofocus"] = False
        return context

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        login(self.request, form.get_user())
        if arrivals.visitor(self.request):  # so that connecting doesn't ask for the password again
            proof.note(self.request, form.get_user())
        return onward(self.request, self.get_success_url())


@login_not_required
def second_factor(request: HttpRequest) -> HttpResponse:
    user, after = holding.held_user(request), next_of(request)
    if user is None or "cancel" in request.POST:
        if holding.HELD in request.session:
            request.session.flush()
        if user is None and request.method == "POST":
            messages.error(request, "That sign-in has run out. Start again.")
        return redirect(reverse("sign_in", query={"next": after} if after != "/" else None))
    form = SecondFactorForm(user, posted(request))
    if form.is_valid():
        holding.release(request)
        return onward(request, after)
    return render(request, "portal/accounts/second_factor.html", {"form": form, "account": user})


@login_not_required
def enter_code(request: HttpRequest) -> HttpResponse:
    """One box takes either sort of code, since students can't tell them apart."""
    form = CodeForm(posted(request))
    if form.is_valid():
        code = codes.tidied(form.cleaned_data["code"])
        if passes.is_live(code, timezone.now()):
            return redirect(reverse("exam_code", query={"code": code}))
        if codes.is_live(code):
            return redirect("welcome", code)
        with refusals_on(form):
            people.course_to_join(code)
            return redirect("join", code)
    lead = "Type your course's join code, or the sign-in code that you were given."
    context = {"form": form, "title": "Enter a code", "lead": lead, "verb": "Continue"}
    return render(request, "ui/form_page.html", context)


def _first_administrator(request: HttpRequest, code: SignInCode) -> HttpResponse:
    form = NewAccountForm(posted(request))
    if form.is_valid():
        user = form.save(commit=False)
        codes.redeem(code, user)
        login(request, user)
        return redirect("home")
    context = {"form": form, "title": "Create the first administrator", "verb": "Save and sign in"}
    return render(request, "ui/form_page.html", context)


@login_not_required
def welcome(request: HttpRequest, code: str) -> HttpResponse:
    claim, visitor = claiming.claim_of(codes.find(code)), request.user
    if claim.account is None:
        return _first_administrator(request, claim.code)
    can_add = claim.place and isinstance(visitor, User) and visitor.id != claim.code.user_id
    if can_add and isinstance(visitor, User) and "add" in request.POST:
        return redirect("course", claiming.add_to_account(claim.code, visitor).id)
    form = WelcomeForm(claim.account, posted(request), ask_email=claim.place is not None)
    if form.is_valid():
        hashed = form.save(commit=False).password  # before the transaction begins
        user = claiming.choose_password(claim.code, hashed, form.cleaned_data.get("email", ""))
        login(request, user)
        if user.two_factor and "code" in form.cleaned_data:
            holding.release(request)
        messages.success(request, f"You are signed in. Your username is {user.username}.")
        return redirect("home")
    context = {"form": form, "claim": claim, "can_add": can_add}
    return render(request, "portal/accounts/welcome.html", context)


@login_not_required
def reset(request: HttpRequest) -> HttpResponse:
    form = ResetForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            resets.request(form.cleaned_data["name"], request.META.get("REMOTE_ADDR", ""))
            messages.success(
                request,
                "If that account has an address for resets, a mail is on its way. "
                "If none comes, ask your instructor for a code.",
            )
            return redirect("sign_in")
    context = {"form": form, "title": "Reset your password", "verb": "Send the mail"}
    return render(request, "ui/form_page.html", context)


@login_not_required
def join(request: HttpRequest, code: str) -> HttpResponse:
    course, user = people.course_to_join(code), request.user
    form = None if isinstance(user, User) else JoinForm(course, posted(request))
    if request.method == "POST" and isinstance(user, User):
        people.join(course, user)
        return redirect("course", course.id)
    if form and form.is_valid():
        newcomer = form.save(commit=False)  # hashes the password before the transaction begins
        try:
            people.join_as_newcomer(course, newcomer)
        except IntegrityError:
            form.add_error("username", "Somebody has just taken that username.")
        else:
            login(request, newcomer)
            return redirect("course", course.id)
    context = {"form": form or "", "title": f"Join {course}", "verb": "Join the course"}
    return render(request, "portal/join.html", context)


site_urlpatterns = [
    path("sign-in/", SignIn.as_view(), name="sign_in"),
    path("sign-in/second-step/", second_factor, name="second_factor"),
    path("sign-out/", auth.LogoutView.as_view(), name="sign_out"),
    path("reset/", reset, name="reset_password"),
    path("code/", enter_code, name="enter_code"),
    path("welcome/<slug:code>/", welcome, name="welcome"),
    path("join/<slug:code>/", join, name="join"),
]
