"""Keeping a project's marks true when its teams or its criteria change."""

from django.db.models.signals import post_save
from django.dispatch import receiver
from django.utils import timezone

from courseware.assessments import teams
from courseware.assessments.models import Assessment, Purpose
from courseware.courses.models import Enrolment
from courseware.jobs.models import Priority
from courseware.jobs.queue import enqueue_once
from courseware.projects import totals
from courseware.projects.parties import party_of

JOB = "retotal_project"


@receiver(teams.reassigned)
def follow_teams(assessment: Assessment, students: list[Enrolment], **_: object) -> None:
    done: set[Enrolment] = set()
    for student in students if assessment.purpose == Purpose.PROJECT else ():
        if student not in done:
            party = party_of(assessment, student)
            totals.retotal(party, timezone.now())
            done.update(party.members)


@receiver(post_save, sender=Assessment)
def follow_criteria(instance: Assessment, raw: bool, **_: object) -> None:
    """The items are replaced later in the same transaction, so the job finds the new ones."""
    if not raw and instance.purpose == Purpose.PROJECT and instance.attempts.exists():
        enqueue_once(JOB, [instance.id], Priority.CONTENT)
