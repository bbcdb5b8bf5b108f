"""What is in the queue. Each query reads a bounded number of rows, or an index alone."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Min, Q

from courseware.jobs.models import Job, Priority

READ = 10_000
PRIORITIES = {
    Priority.EXAM: "Exams",
    Priority.FIRST_VARIANTS: "First variants",
    Priority.HOMEWORK: "Homework",
    Priority.CONTENT: "Course content",
    Priority.BULK: "Bulk work",
}
AWAITED = Priority.HOMEWORK  # up to this, somebody is watching a page for the result


@dataclass(frozen=True)
class Line:
    priority: Priority
    kind: str
    waiting: int
    running: int
    retrying: int
    oldest: float | None  # seconds, among those that wait, if only for another try

    @property
    def label(self) -> str:
        return PRIORITIES[self.priority]


@dataclass(frozen=True)
class Queue:
    lines: list[Line]  # of the most urgent jobs
    unread: int  # how many more wait behind those

    @property
    def waiting(self) -> int:
        return sum(line.waiting for line in self.lines) + self.unread

    @property
    def running(self) -> int:
        return sum(line.running for line in self.lines)

    @property
    def oldest_awaited(self) -> float | None:
        awaited = (line.oldest for line in self.lines if line.priority <= AWAITED)
        return max((oldest for oldest in awaited if oldest is not None), default=None)


def read(now: datetime) -> Queue:
    unfinished = Job.objects.filter(finished=None)
    first = unfinished.order_by("priority", "owner_served", "id").values("id")[:READ]
    running = Q(state=Job.State.RUNNING, free_at__gt=now)  # with its lease lapsed, it waits again
    rows = (
        Job.objects.filter(id__in=first)
        .values_list("priority", "kind")
        .annotate(
            jobs=Count("id"),
            running=Count("id", filter=running),
            retrying=Count("id", filter=~running & Q(tries__gt=0)),
            oldest=Min("created", filter=~running),
        )
        .order_by("priority", "kind")
    )
    lines = [
        Line(Priority(rank), kind, jobs - busy, busy, again, made and (now - made).total_seconds())
        for rank, kind, jobs, busy, again, made in rows
    ]
    whole = sum(line.waiting + line.running for line in lines) < READ
    return Queue(lines, 0 if whole else max(0, unfinished.count() - READ))


def running(now: datetime) -> dict[str, Job]:
    """By the name of the slot that runs it."""
    first = Job.objects.filter(finished=None).order_by("priority", "owner_served", "id")
    busy = Job.objects.filter(state=Job.State.RUNNING, free_at__gt=now)
    found = busy.filter(id__in=first.values("id")[:READ]).only("kind", "worker", "started")
    return {job.worker: job for job in found}
