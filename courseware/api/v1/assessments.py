"""Assessments, with the caller's deadlines and marks."""

from datetime import datetime

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.utils import timezone
from ninja import Query
from pydantic import Field

from courseware.api.routing import call
from courseware.api.shapes import Mark, Page, Paging, Reply, Slug, Times, mark_of, times_of
from courseware.assessments.listing import published
from courseware.assessments.models import Purpose
from courseware.courses.access import member
from courseware.courses.models import Enrolment
from courseware.portal import attempt_facts, overview


class ListedAssessment(Reply):
    slug: str
    title: str
    purpose: Purpose
    times: Times | None = Field(description="Null if you are no candidate for this exam.")
    mark: Mark


class ListedAttempt(Reply):
    id: int
    number: int
    started: datetime
    handed_in: datetime | None
    mark: Mark


class Assessment(ListedAssessment):
    instructions: str = Field(description="Markdown. A project's are empty until it opens.")
    question_count: int
    tasks: list[str] = Field(description="Their slugs, once you may read them.")
    needs_code: bool
    attempts: list[ListedAttempt]
    attempts_left: int | None = Field(description="Null means no limit.")
    obstacle: str = Field(description="Why you can't start a new attempt now, if so.")


def _listed(work: overview.Work) -> ListedAssessment:
    return ListedAssessment.of(
        work.assessment, times=times_of(work.window), mark=mark_of(work.cell)
    )


@call("GET /assessments", member)
def list_assessments(
    request: HttpRequest, me: Enrolment, paging: Query[Paging]
) -> Page[ListedAssessment]:
    """Published work in teaching order, with your own deadlines and marks."""
    works = overview.work_of(me, published(me.course), timezone.now())
    return paging.of([work for work in works if not work.waits], ListedAssessment, _listed)


@call("GET /assessments/{slug:slug}", member, "assessment")
def read_assessment(request: HttpRequest, me: Enrolment, slug: Slug) -> Assessment:
    """Its rules, your attempts, and whether you can start one."""
    work = get_object_or_404(published(me.course), slug=slug)
    now, project = timezone.now(), work.purpose == Purpose.PROJECT
    front = attempt_facts.front(me, work, now)
    window, attempts = front["window"], [] if project else front["attempts"]
    return Assessment.of(
        work,
        instructions="" if attempt_facts.is_sealed(work, window, now) else work.instructions,
        times=window and times_of(window),
        mark=mark_of(front["cell"]),
        tasks=[item.task.slug for item in front["tasks"]],
        needs_code=bool(work.policy.access_code),
        attempts=[ListedAttempt.of(attempt, mark=mark_of(cell)) for attempt, cell in attempts],
        attempts_left=front["left"],
        obstacle=front["obstacle"],
    )
