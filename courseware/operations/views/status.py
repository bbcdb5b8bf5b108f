"""The status of the whole site, of one course's grading, and for Prometheus."""

from datetime import datetime
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db.models import Count, Min
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_safe

from courseware.courses.access import staff
from courseware.courses.models import Enrolment
from courseware.grading.models import Submission
from courseware.jobs.models import Job
from courseware.operations import failures, queueing, verdict, waits, workers
from courseware.operations.views.access import administrator
from grader.contract import Status


def _waits(waited: list[waits.Wait], now: datetime) -> dict[str, Any]:
    return {"now": now, "spread": waits.spread(waited), "picture": waits.picture(waited, now)}


@administrator
def status(request: HttpRequest) -> HttpResponse:
    now = timezone.now()
    queue, known, jobs = queueing.read(now), workers.known(now), queueing.running(now)
    alive = [worker for worker in known if worker.slots]
    ended, waited = waits.of_last_hour(Job.objects.all(), now)
    failed = failures.of_last_day(now)
    lately = failed.filter(finished__gt=now - waits.HOUR).count()
    context = _waits([wait for wait in waited if wait.priority <= queueing.AWAITED], now) | {
        "findings": verdict.findings(alive, queue.oldest_awaited, lately),
        "queue": queue,
        "ended": ended,
        "by_priority": [
            (label, spread)
            for priority, label in queueing.PRIORITIES.items()
            if (spread := waits.spread([wait for wait in waited if wait.priority == priority]))
        ],
        "workers": [(each, [jobs[name] for name in each.names if name in jobs]) for each in known],
        "slots": sum(worker.slots for worker in alive),
        "broker": "Redis" if settings.REDIS_URL else "Embedded",
        "broker_problems": sorted({worker.broker_problem for worker in alive} - {""}),
        "failed": failed.count(),
        "failures": failures.grouped(now),
    }
    return render(request, "operations/status.html", context)


@staff
def course_status(request: HttpRequest, me: Enrolment) -> HttpResponse:
    now = timezone.now()
    ours = Submission.objects.filter(
        assessment__in=list(me.course.assessments.values_list("id", flat=True))
    )
    queued = ours.filter(result=None).aggregate(count=Count("id"), oldest=Min("job__created"))
    oldest = queued["oldest"] and (now - queued["oldest"]).total_seconds()
    graded, waited = waits.of_last_hour(Job.objects.filter(id__in=ours.values("job")), now)
    context = _waits(waited, now) | {
        "findings": [verdict.for_staff(workers.live(now), oldest)],
        "waiting": queued["count"],
        "oldest": oldest,
        "graded": graded,
        "set_aside": ours.filter(result__status=Status.PLATFORM_ERROR).count(),
    }
    return render(request, "operations/course_status.html", context)


@login_not_required
@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        raise Http404
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not constant_time_compare(token, settings.METRICS_TOKEN):
        advice = "Send HELDOUT_METRICS_TOKEN as a bearer token.\n"
        return HttpResponse(advice, "text/plain", 401, headers={"WWW-Authenticate": "Bearer"})
    from prometheus_client import generate_latest  # a site without metrics never imports it

    from courseware.operations.metrics import Site

    return HttpResponse(generate_latest(Site()), "text/plain; version=0.0.4; charset=utf-8")


urlpatterns = [
    path("status/", status, name="status"),
    path("status/c/<int:course>/", course_status, name="course_status"),
    path("metrics", metrics, name="metrics"),
]
