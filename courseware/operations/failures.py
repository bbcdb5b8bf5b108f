"""Jobs that were given up, grouped by cause, with what to do about each."""

import re
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from django.db.models import QuerySet

from courseware.jobs.models import Job
from courseware.redaction import of_job_error

DAY = timedelta(days=1)
READ = 500
NAMED = 5

_ADVICE = (
    (r"No space left|disk is full|DiskFull", "Free some space on the disk."),
    (
        r"worker stopped|MemoryError",
        "Look in the host's log for a lack of memory. If so, give the worker fewer slots.",
    ),
    (r"^SMTP", "Check HELDOUT_EMAIL_URL with heldout doctor."),
    (r"sandbox|Unavailable|confine", "Run heldout doctor on the worker's host."),
    (
        r"^(FileNotFoundError|StoreDown)",
        "Check the file store with heldout doctor. Every process must use the same one.",
    ),
    (r"^(Operational|Interface)Error", "Check the database with heldout doctor."),
    (r"^Connection|^Timeout|gaierror", "A server did not answer. heldout doctor says which."),
)
_OTHERWISE = "Search the worker's log for the job's number: it shows where the job failed."
_GRADE_AGAIN = " The student lost nothing, and an instructor can grade it again from Regrades."


@dataclass(frozen=True)
class Failure:
    kind: str
    cause: str
    latest: datetime
    jobs: tuple[int, ...]  # the latest first

    @property
    def named(self) -> tuple[int, ...]:
        return self.jobs[:NAMED]

    @property
    def advice(self) -> str:
        fitting = (advice for sign, advice in _ADVICE if re.search(sign, self.cause))
        return next(fitting, _OTHERWISE) + _GRADE_AGAIN * (self.kind == "grade")


def of_last_day(now: datetime) -> QuerySet[Job]:
    return Job.objects.filter(state=Job.State.FAILED, finished__gt=now - DAY)


def grouped(now: datetime) -> list[Failure]:
    rows = of_last_day(now).order_by("-finished").values_list("id", "kind", "error", "finished")
    found: dict[tuple[str, str], Failure] = {}
    for job, kind, error, finished in rows[:READ]:
        cause = of_job_error(error)
        known = found.get((kind, cause)) or Failure(kind, cause, finished or now, ())
        found[kind, cause] = replace(known, jobs=(*known.jobs, job))
    return list(found.values())
