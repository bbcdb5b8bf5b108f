"""Model tasks: finding them, their data and their leaderboards."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Annotated, Any

from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.utils import timezone
from ninja import Query
from pydantic import Field

from courseware.api import exams
from courseware.api.routing import call, token_of
from courseware.api.shapes import Id, Page, Paging, Points, Reply, Slug, Times, times_of
from courseware.assessments.listing import published
from courseware.courses.access import member
from courseware.courses.models import Enrolment
from courseware.grading import submitting
from courseware.portal import workbench
from courseware.portal.views import tasks as pages
from courseware.portal.views.leaderboards import students_board
from courseware.refusal import Refused
from courseware.ui.leaderboards import Line
from grader import contract
from grader.grading import limits

TASK = "/assessments/{slug:slug}/tasks/{slug:task}"


class ListedTask(Reply):
    course: int
    course_title: str
    assessment: str
    assessment_title: str
    slug: str
    title: str
    times: Times
    closed: str = Field(description="Why it takes no submission now, if so.")


class Quota(Reply):
    left: int | None = Field(description="In all. Null means no limit.")
    left_today: int | None
    resets: datetime
    pause: int = Field(description="Seconds until another run is taken.")


class Task(ListedTask):
    prompt: str = Field(description="Markdown.")
    kind: contract.Kind
    points: Points
    metrics: list[str] = Field(description="The first decides the mark.")
    limits: contract.Limits
    files: list[str] = Field(description="That you can download.")
    accepts: list[str] = Field(description="The endings of the files that you can submit.")
    columns: list[contract.Column]
    anchors: contract.Anchors | None = Field(description="On the public rows.")
    libraries: dict[str, str]
    quota: Quota
    leaderboard: bool


class Search(Paging):
    q: str = Field("", max_length=200, description="Words of its name, assessment or course.")
    course: Id | None = None


class Place(Reply):
    name: str
    rank: int | None = Field(description="Null for the baseline and the reference.")
    tie: list[int] = Field(description="The first and last rank of its statistical tie.")
    score: contract.Score
    mine: bool


class Leaderboard(Page[Place]):
    metric: str
    private: bool = Field(description="The scores are from the private rows.")
    own: Place | None


def _listed(at: submitting.Desk) -> dict[str, Any]:
    return {
        "course": at.student.course_id,
        "course_title": at.student.course.title,
        "assessment": at.assessment.slug,
        "assessment_title": at.assessment.title,
        "slug": at.task.slug,
        "title": at.task.title,
        "times": times_of(at.window),
        "closed": at.closed,
    }


def _desks(me: Enrolment, words: list[str], only: int | None) -> Iterator[submitting.Desk]:
    works = published(me.course)
    for work in works.filter(id=only) if only else works:
        for task in (item.task for item in work.task_items if item.task):
            names = f"{task.slug} {task} {work.slug} {work} {me.course}".casefold()
            if all(word in names for word in words):
                with suppress(Refused):
                    yield submitting.desk(work, task, me, timezone.now())


@call("GET /tasks", None, page=None)
def list_tasks(request: HttpRequest, search: Query[Search]) -> Page[ListedTask]:
    """Those that you may read, in all your courses. In a closed-book exam, only its own."""
    token = token_of(request)
    exam, words = exams.confining(request, token), re.findall(r"[^\W_]+", search.q.casefold())
    mine = token.user.enrolments.filter(active=True).select_related("course").order_by("-course_id")
    mine = mine.filter(course=search.course) if search.course else mine

    def may_read(at: submitting.Desk) -> bool:
        named = {"course": at.student.course_id, "slug": at.assessment.slug}
        return not at.assessment.is_exam or exams.admits(request, token, "task", named)

    only = exam.id if exam else None
    desks = [at for me in mine for at in _desks(me, words, only) if may_read(at)]
    return search.of(desks, ListedTask, lambda at: ListedTask.of(**_listed(at)))


@call(f"GET {TASK}", member, "task")
def read_task(request: HttpRequest, me: Enrolment, slug: Slug, task: Slug) -> Task:
    """What it asks, its files, your deadline and your quota."""
    at = workbench.find_desk(me, slug, task, timezone.now())
    if (version := at.task.current) is None:
        raise Refused(submitting.unready_because(at.task))
    card = version.card
    return Task.of(
        card,
        **_listed(at),
        prompt=workbench.source_text(version.sources, "prompt.md"),
        kind=card.task.kind,
        points=next(item.points for item in at.assessment.task_items if item.task_id == at.task.id),
        metrics=card.task.metrics,
        limits=card.task.limits,
        files=list(version.downloads),
        accepts=limits.suffixes(card.task),
        quota=at.quota(timezone.now()),
        leaderboard=workbench.has_leaderboard(at),
    )


@call(f"GET {TASK}/files/{{name}}", member, "task_file")
def download_file(
    request: HttpRequest,
    me: Enrolment,
    slug: Slug,
    task: Slug,
    name: Annotated[str, Field(max_length=200, examples=["train.csv"])],
) -> HttpResponseBase:
    """The training data, the starter, or any other of the task's `files`."""
    return pages.download(request, course=me.course_id, slug=slug, task=task, name=name)


def _place(line: Line) -> Place:
    place = line.entry.place if line.entry else None
    return Place.of(line, rank=place.rank if place else None, tie=place.tie if place else [])


@call(f"GET {TASK}/leaderboard", member)
def read_leaderboard(
    request: HttpRequest,
    me: Enrolment,
    slug: Slug,
    task: Slug,
    page: Annotated[int, Field(ge=1, le=1_000_000)] = 1,
) -> Leaderboard:
    """On the public rows until the private scores are released."""
    drawn = students_board(request, me, slug, task)
    board, here = drawn["board"], drawn["page"]
    return Leaderboard(
        items=[_place(line) for line in drawn["lines"] if page <= here.number],
        count=here.paginator.count,
        next_page=here.number + 1 if here.has_next() else None,
        metric=board.metric.key,
        private=board.private,
        own=drawn["own"] and _place(drawn["own"]),
    )
