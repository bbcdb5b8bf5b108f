"""The caller's own marks."""

from django.http import HttpRequest
from django.utils import timezone
from pydantic import Field

from courseware.api.routing import call
from courseware.api.shapes import Mark, Points, Reply, mark_of
from courseware.courses.access import member
from courseware.courses.models import Enrolment
from courseware.portal import overview


class OwnMark(Reply):
    key: str
    title: str
    mark: Mark


class Total(Reply):
    earned: Points | None = Field(description="From the marks that you can see.")
    possible: Points
    provisional: bool


class FinalMark(Reply):
    mark: Points
    possible: Points
    label: str
    passed: bool | None


class OwnMarks(Reply):
    columns: list[OwnMark]
    total: Total
    final: FinalMark | None = Field(description="Once your instructor releases it.")


@call("GET /marks", member)
def read_own_marks(request: HttpRequest, me: Enrolment) -> OwnMarks:
    """All that is released of your marks, and your total so far."""
    _, ledger = overview.standing(me, timezone.now())
    account = ledger.account(me)
    columns = [OwnMark.of(c, mark=mark_of(account.cells[c.key])) for c in ledger.layout.columns]
    return OwnMarks.of(columns=columns, total=account.total.cell, final=account.locked)
