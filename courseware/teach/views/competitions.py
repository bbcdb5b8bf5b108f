"""Making an assessment a competition, and its leaderboards with the names shown."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils import timezone

from courseware.attempts.release import Releases
from courseware.competitions import arranging, boards
from courseware.courses.access import instructor, staff
from courseware.courses.models import Enrolment
from courseware.teach.forms.competitions import CompetitionForm
from courseware.teach.pages import form_page
from courseware.teach.views import assessments
from courseware.ui.forms import posted, refusals_on
from courseware.ui.leaderboards import board_context


@instructor
def competition(request: HttpRequest, me: Enrolment, slug: str) -> HttpResponse:
    work = assessments.find(me, slug)
    form = CompetitionForm(posted(request), initial=dict(work.policy))
    back = reverse("teach:assessment", args=[me.course_id, slug])
    if form.is_valid():
        with refusals_on(form):
            arranging.arrange(me, work, now=timezone.now(), **form.cleaned_data)
            messages.success(request, "The competition was saved.")
            return redirect(back)
    lead = f"For {work}. Team size and quotas are under Times and rules."
    return form_page(request, form, "Competition", lead=lead, back=back)


@staff
def leaderboard(request: HttpRequest, me: Enrolment, slug: str, task: str) -> HttpResponse:
    work, now = assessments.find(me, slug), timezone.now()
    found = next((i.task for i in work.task_items if i.task and i.task.slug == task), None)
    if found is None:
        raise Http404
    if not boards.can_rank(found):
        return redirect("teach:task", me.course_id, task)
    released = Releases(me.course, [work], now).of(work).private
    private = request.GET.get("rows", "private" if released else "public") == "private"
    board = boards.board(work, found, private, now)
    context = board_context(request, me, work, found, board, reveal=True) | {"released": released}
    return render(request, "teach/competitions/leaderboard.html", context)


urlpatterns = [
    path("a/<slug:slug>/competition/", competition, name="competition"),
    path("a/<slug:slug>/leaderboards/<slug:task>/", leaderboard, name="leaderboard"),
]
