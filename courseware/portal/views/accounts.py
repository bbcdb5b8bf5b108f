"""Signing in, one-time codes and join codes."""

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse_lazy

from courseware.accounts import codes
from courseware.accounts.models import User
from courseware.courses import people
from courseware.portal.forms import CodeForm, NewAccountForm, NewStudentForm, SignInForm
from courseware.ui.forms import posted, refusals_on


class ChangePassword(auth.PasswordChangeView):
    template_name = "ui/form_page.html"
    success_url = reverse_lazy("home")
    title = "Change your password"

    def form_valid(self, form: PasswordChangeForm) -> HttpResponse:
        messages.success(self.request, "Your password was changed.")
        return super().form_valid(form)


@login_not_required
def enter_code(request: HttpRequest) -> HttpResponse:
    """One box takes either sort of code, since students can't tell them apart."""
    form = CodeForm(posted(request))
    if form.is_valid():
        code = codes.tidied(form.cleaned_data["code"])
        if codes.is_live(code):
            return redirect("welcome", code)
        with refusals_on(form):
            people.course_to_join(code)
            return redirect("join", code)
    lead = "Type your course's join code, or the sign-in code that you were given."
    context = {"form": form, "title": "Enter a code", "lead": lead, "verb": "Continue"}
    return render(request, "ui/form_page.html", context)


@login_not_required
def welcome(request: HttpRequest, code: str) -> HttpResponse:
    found, data = codes.find(code), posted(request)
    form = SetPasswordForm(found.user, data) if found.user else NewAccountForm(data)
    if form.is_valid():
        user: User = form.save(commit=False)
        codes.redeem(found, user)
        login(request, user)
        return redirect("home")
    title = "Choose your password" if found.user else "Create the first administrator"
    lead = f"Your username is {found.user.username}." if found.user else ""
    context = {"form": form, "title": title, "lead": lead, "verb": "Save and sign in"}
    return render(request, "ui/form_page.html", context)


@login_not_required
def join(request: HttpRequest, code: str) -> HttpResponse:
    course, user = people.course_to_join(code), request.user
    form = None if isinstance(user, User) else NewStudentForm(posted(request))
    if request.method == "POST" and isinstance(user, User):
        people.join(course, user)
        return redirect("course", course.id)
    if form and form.is_valid():
        newcomer = form.save(commit=False)  # hashes the password before the transaction begins
        with transaction.atomic():
            newcomer.save()
            people.join(course, newcomer)
        login(request, newcomer)
        return redirect("course", course.id)
    context = {"form": form or "", "title": f"Join {course}", "verb": "Join the course"}
    return render(request, "portal/join.html", context)


site_urlpatterns = [
    path(
        "sign-in/",
        auth.LoginView.as_view(template_name="portal/sign_in.html", form_class=SignInForm),
        name="sign_in",
    ),
    path("sign-out/", auth.LogoutView.as_view(), name="sign_out"),
    path("account/", ChangePassword.as_view(), name="account"),
    path("code/", enter_code, name="enter_code"),
    path("welcome/<slug:code>/", welcome, name="welcome"),
    path("join/<slug:code>/", join, name="join"),
]
