"""The job that locks the final marks of a large class."""

from django.utils import timezone

from courseware.courses.models import Enrolment
from courseware.courses.people import students
from courseware.gradebook import locking
from courseware.jobs.models import Job
from courseware.jobs.queue import Lease
from courseware.jobs.registry import handler
from courseware.refusal import Refused


@handler(locking.JOB)
def lock_finals(lease: Lease) -> None:
    details = lease.job.details
    by = Enrolment.objects.select_related("course").get(id=details["by"])
    try:
        everyone = list(students(by.course))
        ready = locking.reckon(by.course, everyone, timezone.now(), details["unfinished_too"])
        with lease.finishing():
            outcome = {"outcome": locking.told(*locking.store(by, ready))}
            Job.objects.filter(id=lease.job.id).update(details=details | outcome)
    except Refused as refusal:
        with lease.finishing():
            Job.objects.filter(id=lease.job.id).update(details=details | {"refusal": str(refusal)})
