"""The job that brings marks into line with a changed rubric."""

from courseware.jobs.queue import Lease
from courseware.jobs.registry import handler
from courseware.marking import revising
from courseware.marking.models import Verdict


@handler(revising.JOB)
def follow_rubric(lease: Lease) -> None:
    outdated = Verdict.objects.filter(rubric=lease.job.subject, outdated=True)
    total = outdated.count()
    while left := outdated.count():
        with lease.batch(progress=1 - left / max(total, left)):
            revising.follow(lease.job.subject)
    with lease.finishing():
        pass
