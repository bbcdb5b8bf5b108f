"""Signing in with an invigilator's code, for one exam only."""

from django.contrib.auth import login, logout
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils import timezone

from courseware.invigilation import passes
from courseware.portal.forms import CodeForm
from courseware.ui.forms import posted, refusals_on


@login_not_required
def exam_code(request: HttpRequest) -> HttpResponse:
    form = CodeForm(posted(request), initial={"code": request.GET.get("code", "")[:40]})
    if form.is_valid():
        with refusals_on(form):
            user, held = passes.redeem(form.cleaned_data["code"], timezone.now())
            logout(request)
            login(request, user)
            request.session[passes.SESSION_KEY] = held
            request.session.set_expiry(0)
            return redirect("home")
    lead = "The invigilator's code opens that exam and nothing else. Your password stays as it is."
    context = {"form": form, "title": "Sign in to an exam", "lead": lead, "verb": "Go to the exam"}
    return render(request, "ui/form_page.html", context)


site_urlpatterns = [path("exam-code/", exam_code, name="exam_code")]
