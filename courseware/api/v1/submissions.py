"""Submitting to a task, reading results, and picking the submission that counts."""

import sys
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.urls import reverse
from django.utils import timezone
from ninja import File, P, Query, UploadedFile
from ninja.params import FormEx, HeaderEx
from pydantic import Field

from courseware.api.errors import Failure
from courseware.api.routing import call
from courseware.api.shapes import Id, Page, Paging, Reply, Sent, Slug
from courseware.api.v1.tasks import TASK, Quota
from courseware.arrival import arrival
from courseware.courses.access import member
from courseware.courses.models import Enrolment
from courseware.grading import models, submitting
from courseware.portal import workbench
from courseware.refusal import Refused
from courseware.ui import tags
from courseware.ui.downloads import stored_file
from courseware.ui.results import result_context, worth_waiting_ms
from grader.contract import Report, Standing
from grader.grading import limits

Check = FormEx[bool, P(description="Try it for free, without the hidden rows.")]
Key = HeaderEx[
    str,
    P(
        alias="Idempotency-Key",
        max_length=64,
        description="Any text that is new for each submission. A repeat gives the first one back.",
    ),
]


class Figure(Reply):
    """One of a result's numbers, in the page's words."""

    rows: str
    label: str
    value: str
    note: str


class Submission(Reply):
    id: int
    name: str
    is_check: bool
    created: datetime
    state: str = Field(description="`waiting`, `running`, or the report's status.")
    label: str = Field(description="The state in words.")
    done: bool
    ahead: int = Field(description="Roughly how many runs will start before it.")
    wait_ms: int = Field(description="Wait at least this long before you ask again.")
    spent: bool = Field(description="It counts against your quota.")
    report: Report | None
    held: bool = Field(description="The Ladder keeps its public score back.")
    private: Standing | None = Field(description="Null until it is released.")
    figures: list[Figure]
    quota: Quota | None = Field(description="Once it is done.")
    page: str = Field(description="The path of its page on the site.")


class ListedSubmission(Reply):
    id: int
    number: int
    created: datetime
    state: str
    held: bool
    score: float | None = Field(description="Of the deciding metric, on the public rows.")
    mark: float | None = Field(description="From 0 to 1, before any late penalty.")
    penalty: float
    counts: bool


class History(Page[ListedSubmission]):
    final: bool = Field(description="The marks are from the private rows.")
    picked: bool = Field(description="The one that counts is your pick.")


class Pick(Sent):
    submission: Id | None = Field(description="Null goes back to your best on the public rows.")


def _figures(shown: dict[str, Any]) -> Iterator[Figure]:
    for side, label in (("private", "Final mark"), ("public", "Provisional mark")):
        if not (on := shown.get(side)):
            continue
        standing = on["standing"]
        rows = f"On {standing.rows} {side} {'rows' if on['metric'] else 'cases'}"
        if standing.mark is not None:
            note = "Before any late penalty" if side == "private" else "Private rows decide"
            yield Figure(rows=rows, label=label, value=tags.percent(standing.mark), note=note)
        for key, got, train in on["scores"]:
            notes = [f"95%: {tags.score(got.low)} to {tags.score(got.high)}"] * (
                got.low is not None
            )
            notes += [f"Training: {tags.score(train)}"] * (train is not None)
            value = tags.score(got.value)
            yield Figure(rows=rows, label=tags.metric(key), value=value, note="; ".join(notes))
    for key, train in shown["report"].train.items() if shown.get("held") else ():
        yield Figure(
            rows="On training rows", label=tags.metric(key), value=tags.score(train), note=""
        )


def _submission(me: Enrolment, submission: models.Submission) -> Submission:
    now = timezone.now()
    at = workbench.desk_of(me, submission, now) if submission.result else None
    shown = result_context(
        submission, me.course_id, bool(at and workbench.private_released(at, now))
    )
    ahead, private = shown.get("ahead") or 0, shown.get("private")
    return Submission.of(
        submission,
        label=tags.STATUSES[submission.state][0],
        done=at is not None,
        ahead=ahead,
        wait_ms=worth_waiting_ms(submission, ahead, now),
        report=shown.get("report"),
        held=shown.get("held", False),
        private=private["standing"] if private else None,
        figures=list(_figures(shown)),
        quota=at and at.quota(now),
        page=reverse("submission", args=[me.course_id, submission.id]),
    )


def _with_status(refusal: Refused, at: submitting.Desk, check: bool, now: datetime) -> Failure:
    if isinstance(refusal.__cause__, limits.Refused):
        return Failure(422, str(refusal))
    quota = at.quota(now)
    if str(refusal) == quota.obstacle(check):
        return Failure(429, str(refusal), quota.pause if check or quota.left_today != 0 else 0)
    return Failure(409, str(refusal))


@call(f"POST {TASK}/submissions", member, "submit", status=202)
def submit(
    request: HttpRequest,
    me: Enrolment,
    slug: Slug,
    task: Slug,
    file: File[UploadedFile],
    check: Check = False,
    key: Key = "",
) -> Submission:
    """It is stored and queued. Read it again until it is `done`."""
    if stray := [*request.GET, *request.POST.keys() - {"check"}]:  # it may have been meant as free
        raise Failure(422, f"{stray[0]:.80}: a submission takes only the fields file and check.")
    now = arrival(request)
    at = workbench.find_desk(me, slug, task, now)
    try:
        made = submitting.submit(at, file.name or "", file.read(), check, now, key=key)
    except Refused as refusal:
        raise _with_status(refusal, at, check, now) from refusal
    return _submission(me, made)


@call("GET /submissions/{int:submission_id}", member, "submission")
def read_submission(request: HttpRequest, me: Enrolment, submission_id: Id) -> Submission:
    """One of yours or your team's, with its result once it has one. It answers at once."""
    return _submission(me, workbench.own_submission(me, submission_id))


@call("GET /submissions/{int:submission_id}/file", member, "submission_file")
def download_submission(request: HttpRequest, me: Enrolment, submission_id: Id) -> HttpResponseBase:
    """The file as it was sent."""
    submission = workbench.own_submission(me, submission_id)
    return stored_file(submission.file, submission.name)


def _row(row: dict[str, Any]) -> ListedSubmission:
    kept_back = {"score": None, "mark": None} if row["held"] else {}
    return ListedSubmission.of(**row | kept_back | {"penalty": float(row["penalty"])})


def _history(at: submitting.Desk, paging: Paging) -> History:
    now = timezone.now()
    private = workbench.private_released(at, now)
    drawn = workbench.history_context(at, now, private, listed=sys.maxsize)
    rows, rest = paging.cut(drawn["history"])
    return History(items=list(map(_row, rows)), final=private, picked=bool(drawn["picked"]), **rest)


@call(f"GET {TASK}/submissions", member, "task")
def list_submissions(
    request: HttpRequest, me: Enrolment, slug: Slug, task: Slug, paging: Query[Paging]
) -> History:
    """Yours or your team's, the newest first, without checks."""
    return _history(workbench.find_desk(me, slug, task, timezone.now()), paging)


@call(f"PUT {TASK}/pick", member, "pick")
def pick_submission(
    request: HttpRequest, me: Enrolment, slug: Slug, task: Slug, body: Pick
) -> History:
    """Choose the one that counts. Your pick is frozen at your deadline."""
    at = workbench.find_desk(me, slug, task, arrival(request))
    submitting.pick(at, body.submission)
    return _history(at, Paging())
