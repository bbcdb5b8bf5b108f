"""The site's figures for Prometheus. All come from the database, so any web process has them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from itertools import accumulate

from django.db.models import Count, Q
from django.utils import timezone
from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
)
from prometheus_client.registry import Collector

from courseware.attempts.models import Answer, Attempt
from courseware.grading.models import Result
from courseware.jobs.models import Job, Priority
from courseware.operations import failures, queueing, totals, traffic, waits, workers
from grader.contract import Status

Samples = Mapping[tuple[str, ...], float]


def _family(name: str, about: str, labels: str, samples: Samples) -> Metric:
    kind = CounterMetricFamily if name.endswith("_total") else GaugeMetricFamily
    family = kind(f"heldout_{name}", about, labels=labels.split())
    for values, value in samples.items():
        family.add_metric(values, value)
    return family


def _queue(now: datetime) -> Iterator[Metric]:
    queue = queueing.read(now)
    jobs: Samples = {
        (line.kind, line.priority.name.lower(), state): count
        for line in queue.lines
        for state, count in (("waiting", line.waiting), ("running", line.running))
    }
    yield _family("queue_jobs", "Unfinished jobs.", "kind priority state", jobs)
    yield _family("queue_waiting", "All jobs that wait.", "", {(): queue.waiting})
    oldest: Samples = {
        (priority.name.lower(),): max(
            (line.oldest or 0 for line in queue.lines if line.priority == priority), default=0
        )
        for priority in Priority
    }
    yield _family("queue_oldest_seconds", "The longest present wait.", "priority", oldest)
    _, waited = waits.of_last_hour(Job.objects.all(), now)
    spreads = {
        p.name.lower(): waits.spread([w for w in waited if w.priority == p]) for p in Priority
    }
    for figure in ("median", "p95"):
        found: Samples = {(p,): getattr(each, figure) for p, each in spreads.items() if each}
        about = "Of the waits of jobs that ended in the last hour."
        yield _family(f"wait_{figure}_seconds", about, "priority", found)
    failed = failures.of_last_day(now).values_list("kind").annotate(Count("id"))
    by_kind: Samples = {(kind,): count for kind, count in failed}
    yield _family("jobs_failed", "Jobs given up in the last day.", "kind", by_kind)


def _workers(now: datetime) -> Iterator[Metric]:
    alive = workers.live(now)
    yield _family("workers", "Live workers.", "", {(): len(alive)})
    slots: Samples = {
        (state.value,): sum(each.slots for each in alive if each.sandbox is state)
        for state in workers.Sandbox
    }
    yield _family("worker_slots", "Slots of live workers.", "sandbox", slots)
    up: Samples = {(): not any(each.broker_problem for each in alive)} if alive else {}
    yield _family("broker_up", "Whether every live worker reaches the broker.", "", up)


def _work(now: datetime) -> Iterator[Metric]:
    results = totals.counted("results", Result.objects.all(), "status", now)
    by_status: Samples = {(status.value,): results[status] for status in Status}
    yield _family("results_total", "Results, those of regrades too.", "status", by_status)
    answers = totals.counted("answers", Answer.objects.all(), "outcome", now)
    by_outcome: Samples = {(outcome,): answers[outcome] for outcome in Answer.Outcome.values}
    yield _family("answers_total", "Saves that reached the server.", "outcome", by_outcome)
    under_way = Attempt.objects.filter(Q(deadline=None) | Q(deadline__gt=now), handed_in=None)
    timed = dict(under_way.order_by().values_list("timed").annotate(Count("id")))
    by_timing: Samples = {(str(each).lower(),): timed.get(each, 0) for each in (True, False)}
    yield _family("attempts_under_way", "Attempts not yet handed in.", "timed", by_timing)


def _requests() -> Iterator[Metric]:
    counts: defaultdict[tuple[str, ...], float] = defaultdict(float)
    places: defaultdict[str, Counter[int]] = defaultdict(Counter)
    sums: defaultdict[str, float] = defaultdict(float)
    for (view, status, place), (count, seconds) in traffic.stored().items():
        counts[view, str(status)] += count
        places[view][place] += int(count)
        sums[view] += seconds
    yield _family("requests_total", "Requests answered.", "view status", counts)
    family = HistogramMetricFamily("heldout_request_seconds", "Time to answer.", labels=["view"])
    bounds = [*map(str, traffic.BOUNDS), "+Inf"]
    for view, within in places.items():
        running = accumulate(within[place] for place in range(len(bounds)))
        family.add_metric([view], list(zip(bounds, running, strict=True)), sums[view])
    yield family


class Site(Collector):
    def collect(self) -> Iterable[Metric]:
        now = timezone.now()
        return [*_queue(now), *_workers(now), *_work(now), *_requests()]
