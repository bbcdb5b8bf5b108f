"""The parts of a task's page that change as submissions are graded."""

from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse

from courseware import files
from courseware.assessments.models import Item
from courseware.attempts.release import Releases
from courseware.competitions.boards import can_rank
from courseware.courses.models import Enrolment
from courseware.grading import counting
from courseware.grading.entrants import owner_of
from courseware.grading.models import Submission
from courseware.grading.submitting import Desk, desk
from courseware.prepared import Prepared
from courseware.ui import charts
from courseware.ui.results import result_context, worth_waiting_ms

LISTED = 50  # of the latest submissions

_submission = Prepared(
    lambda id: (
        Submission.objects.filter(id=id)
        .select_related("job", "result")
        .defer("result__few_predictions")
    ),
    int,
)
_named = Prepared(
    lambda course, work, task: _set(
        assessment__course=course, assessment__slug=work, task__slug=task
    ),
    *(int, str, str),
)
_numbered = Prepared(lambda work, task: _set(assessment=work, task=task), int, int)


def _set(**which: object) -> QuerySet[Item]:
    """A task that a published assessment sets."""
    found = Item.objects.filter(assessment__published=True, **which)
    return found.select_related("assessment", "task__current").defer("assessment__loaded")


def _desk(me: Enrolment, item: Item | None, now: datetime) -> Desk:
    if item is None or item.task is None:
        raise Http404
    item.assessment.course = me.course
    return desk(item.assessment, item.task, me, now)


def find_desk(me: Enrolment, slug: str, task: str, now: datetime) -> Desk:
    return _desk(me, _named.first(me.course_id, slug, task), now)


def own_submission(me: Enrolment, submission_id: int) -> Submission:
    found = _submission.first(submission_id)
    if found is None:
        raise Http404
    if found.student_id == me.id:
        found.student = me
    elif me not in owner_of(found).members:
        raise Http404
    return found


def desk_of(me: Enrolment, submission: Submission, now: datetime) -> Desk:
    """The submission then shares the rows that were read for the desk."""
    at = _desk(me, _numbered.first(submission.assessment_id, submission.task_id), now)
    submission.assessment, submission.task = at.assessment, at.task
    if submission.result and at.task.current and submission.result.version_id == at.task.current.id:
        submission.result.version = at.task.current
    return at


def source_text(sources: dict[str, str], name: str) -> str:
    return files.get(sources[name]).decode("utf-8-sig", "replace") if name in sources else ""


def has_leaderboard(at: Desk) -> bool:
    return at.assessment.policy.leaderboard != "off" and can_rank(at.task)


def private_released(at: Desk, now: datetime) -> bool:
    if not at.closed:
        return False
    return Releases(at.student.course, [at.assessment], now).of(at.assessment).private


def history_context(at: Desk, now: datetime, private: bool, listed: int = LISTED) -> dict[str, Any]:
    every_attempt = counting.reported(at.entrant.submissions.filter(task=at.task), at.assessment)
    entries = [e for e in every_attempt if e.attempt == (at.attempt.id if at.attempt else None)]
    counted = counting.counted(entries, at.penalty)
    counts = counted.id if counted else None
    if private and at.assessment.policy.ladder:
        entries = counting.entries(at.submissions)
    makers = {member.id: member for member in at.entrant.members} if at.entrant.team else {}
    metrics = at.task.current.card.task.metrics if at.task.current else ()
    numbered = list(enumerate(entries, start=1))
    return {
        "desk": at,
        "quota": at.quota(now),
        "metric": metrics[0] if metrics else "",
        "released": private,
        "picked": counted and counted.picked,
        "progress": charts.progress([e.public_mark for e in entries if e.public_mark is not None]),
        "history": [
            {
                "number": number,
                "id": entry.id,
                "created": entry.created,
                "state": entry.status or "waiting",
                "by": makers.get(entry.student),
                "held": entry.held,
                "score": entry.score,
                "mark": entry.private_mark if private else entry.public_mark,
                "penalty": at.penalty(entry.created),
                "counts": entry.id == counts,
            }
            for number, entry in reversed(numbered)
            if number > len(entries) - listed or entry.id == counts
        ],
    }


def progress_reply(
    request: HttpRequest, submission: Submission, at: Desk | None, now: datetime
) -> dict[str, Any]:
    """What a watching page swaps in. It needs a desk only once there is a result."""
    course_id = submission.student.course_id
    private = bool(at and private_released(at, now))
    context = result_context(submission, course_id, private)
    wait = worth_waiting_ms(submission, context.get("ahead") or 0, now)
    parts = {"result": render_to_string("ui/result.html", context)}
    if at:
        context = history_context(at, now, private)
        parts["history"] = render_to_string("portal/history.html", context, request)
        parts["quota"] = render_to_string("portal/quota.html", context)
    watch = reverse("submission_progress", args=[course_id, submission.id])
    return {"done": submission.result is not None, "parts": parts, "watch": watch, "wait": wait}
