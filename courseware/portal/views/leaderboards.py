"""A task's leaderboard, as students see it."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils import timezone

from courseware.competitions import boards
from courseware.courses.access import member
from courseware.courses.models import Enrolment
from courseware.portal import workbench
from courseware.ui.leaderboards import board_context


def students_board(request: HttpRequest, me: Enrolment, slug: str, task: str) -> dict[str, Any]:
    """What the page and the API may show."""
    now = timezone.now()
    at = workbench.find_desk(me, slug, task, now)
    if not workbench.has_leaderboard(at):
        raise Http404
    board = boards.board(at.assessment, at.task, workbench.private_released(at, now), now)
    return board_context(request, me, at.assessment, at.task, board, reveal=False)


@member
def leaderboard(request: HttpRequest, me: Enrolment, slug: str, task: str) -> HttpResponse:
    context = students_board(request, me, slug, task)
    return render(request, "portal/competitions/leaderboard.html", context)


urlpatterns = [
    path("a/<slug:slug>/tasks/<slug:task>/leaderboard/", leaderboard, name="leaderboard")
]
