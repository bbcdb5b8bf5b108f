"""The account page, and changing one's own password, address and second factor."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse

from courseware.accounts import codes, identities, two_factor
from courseware.accounts.models import User
from courseware.courses.models import Role
from courseware.portal import arrivals
from courseware.portal.account_forms import BothFactorsForm, EmailForm, NewAppForm, NewPasswordForm
from courseware.portal.proof import asks_who_you_are, owner
from courseware.refusal import Refused
from courseware.rosters import recognising
from courseware.ui.forms import posted, refusals_on

NEW_SECRET = "new_authenticator_{}"  # by user: a held session can pass to somebody else


def _may_have_two_factor(user: User) -> bool:
    teaching = user.enrolments.filter(active=True).exclude(role=Role.STUDENT)
    return user.is_privileged or teaching.exists()


def form_page(request: HttpRequest, **context: object) -> HttpResponse:
    return render(request, "ui/form_page.html", context | {"back": reverse("account")})


def done(request: HttpRequest, message: str) -> HttpResponse:
    """This session goes on, even if the change ended the others."""
    update_session_auth_hash(request, owner(request))
    messages.success(request, message)
    return redirect("account")


def account(request: HttpRequest) -> HttpResponse:
    user = owner(request)
    identity = identities.of(user) if settings.OIDC_ISSUER else None
    named = arrivals.settled(request, identity)
    context = {
        "sends_mail": settings.EMAIL_ENABLED,
        "offers_two_factor": user.two_factor or _may_have_two_factor(user),
        "codes_left": user.two_factor and two_factor.recovery_codes_left(user),
        "offers_university": bool(settings.OIDC_ISSUER),
        "identity": identity,
        "waiting": named and recognising.for_account(user, named),
    }
    return render(request, "portal/accounts/account.html", context)


@asks_who_you_are
def change_password(request: HttpRequest) -> HttpResponse:
    user = owner(request)
    title = "Change your password" if user.has_password else "Choose a password"
    form = NewPasswordForm(user, posted(request))
    if form.is_valid():
        codes.set_own_password(user, form.save(commit=False).password)
        return done(request, "Your password was changed. You are signed out everywhere else.")
    return form_page(request, form=form, title=title)


@asks_who_you_are
def own_email(request: HttpRequest) -> HttpResponse:
    form = EmailForm(owner(request), posted(request))
    if form.is_valid():
        codes.set_own_email(form.user, form.cleaned_data["email"])
        return done(request, "Your email address was saved.")
    return form_page(request, form=form, title="Your email address")


def _recovery_page(request: HttpRequest, title: str, recovery: list[str]) -> HttpResponse:
    context = {"title": title, "recovery": recovery}
    return render(request, "portal/accounts/recovery_codes.html", context)


@asks_who_you_are
def two_factor_on(request: HttpRequest) -> HttpResponse:
    import segno

    user = owner(request)
    if user.two_factor:
        return redirect("account")
    if not _may_have_two_factor(user):
        raise Refused("Two-factor sign-in is for staff.")
    secret = request.session.setdefault(NEW_SECRET.format(user.id), two_factor.new_secret())
    form = NewAppForm(user, posted(request))
    if form.is_valid():
        with refusals_on(form):
            recovery = two_factor.turn_on(user, secret, form.cleaned_data["code"])
            del request.session[NEW_SECRET.format(user.id)]
            update_session_auth_hash(request, user)
            return _recovery_page(request, "Two-factor sign-in is on", recovery)
    address = two_factor.address(user, secret, request.get_host().partition(":")[0])
    context = {
        "form": form,
        "picture": segno.make(address).svg_data_uri(scale=5, light="#fff"),
        "key": codes.tidied(secret).replace("-", " "),
    }
    return render(request, "portal/accounts/two_factor_on.html", context)


@asks_who_you_are
def two_factor_off(request: HttpRequest) -> HttpResponse:
    user = owner(request)
    if not user.two_factor:
        return redirect("account")
    form = BothFactorsForm(user, posted(request))
    if form.is_valid():
        two_factor.turn_off(user)
        return done(request, "Two-factor sign-in is off. You are signed out everywhere else.")
    lead = "To move to a new phone, turn it off and then on again."
    title = "Turn off two-factor sign-in"
    return form_page(request, form=form, title=title, lead=lead, verb="Turn off")


@asks_who_you_are
def recovery_codes(request: HttpRequest) -> HttpResponse:
    user = owner(request)
    if not user.two_factor:
        return redirect("account")
    form, title = BothFactorsForm(user, posted(request)), "New recovery codes"
    if form.is_valid():
        return _recovery_page(request, title, two_factor.renew_recovery_codes(user))
    lead = "The ones that you have now will stop working."
    return form_page(request, form=form, title=title, lead=lead, verb="Make new codes")


site_urlpatterns = [
    path("account/", account, name="account"),
    path("account/password/", change_password, name="change_password"),
    path("account/email/", own_email, name="own_email"),
    path("account/two-factor/on/", two_factor_on, name="two_factor_on"),
    path("account/two-factor/off/", two_factor_off, name="two_factor_off"),
    path("account/two-factor/recovery/", recovery_codes, name="recovery_codes"),
]
