"""A student's own marks, and how their total comes about."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils import timezone

from courseware.courses.access import member
from courseware.courses.models import Enrolment
from courseware.gradebook.cells import State
from courseware.portal import overview


@member
def marks(request: HttpRequest, me: Enrolment) -> HttpResponse:
    works, ledger = overview.standing(me, timezone.now())
    account = ledger.account(me)
    by_slug = {work.assessment.slug: work for work in works}
    lines = {
        column.key: {"column": column, "cell": account.cells[column.key]}
        | {"work": by_slug.get(column.key)}
        for column in ledger.layout.columns
    }
    parts = []
    for part in account.total.subtotals:
        settled = (State.MARKED, State.MISSING)
        dropped = {key for key in part.dropped if account.cells[key].state in settled}
        parts.append((part, [(lines.pop(key), key in dropped) for key in part.group.keys]))
    context = {
        "account": account,
        "scheme": ledger.layout.scheme,
        "parts": parts,
        "outside": lines.values(),
    }
    return render(request, "portal/marks.html", context)


urlpatterns = [path("marks/", marks, name="marks")]
