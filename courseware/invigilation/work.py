"""The job that deals a sitting's papers."""

from django.utils import timezone

from courseware.assessments.models import Assessment
from courseware.invigilation import papers
from courseware.jobs.queue import Lease
from courseware.jobs.registry import handler
from courseware.refusal import Refused

BATCH = 3


@handler(papers.JOB)
def deal_papers(lease: Lease) -> None:
    """All are dealt before any is stored, so a refusal leaves nothing behind."""
    exam = Assessment.objects.get(id=lease.job.subject)
    sitting = exam.sittings.filter(id=lease.job.details["sitting"] or 0).first()
    try:
        dealt = list(papers.dealt(exam, sitting, timezone.now()))
    except Refused as refusal:
        with lease.finishing(str(refusal)):
            return
    for start in range(0, len(dealt), BATCH):
        with lease.batch(start / len(dealt)):
            papers.issue(dealt[start : start + BATCH])
    with lease.finishing():
        pass
