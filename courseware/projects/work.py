"""The job that adds a project's marks up again after its criteria may have changed."""

from django.utils import timezone

from courseware.assessments import teams
from courseware.assessments.models import Assessment
from courseware.courses.models import Enrolment
from courseware.jobs.queue import Lease
from courseware.jobs.registry import handler
from courseware.projects import following, totals
from courseware.projects.parties import party_of


@handler(following.JOB)
def retotal_project(lease: Lease) -> None:
    project = Assessment.objects.get(id=lease.job.subject)
    students = list(Enrolment.objects.filter(attempts__assessment=project))
    done: set[Enrolment] = set()
    for student in students:
        if student not in done:
            with lease.batch(progress=min(1, len(done) / len(students))):
                teams.lock(project)
                party = party_of(project, student)
                totals.retotal(party, timezone.now())
            done.update(party.members)
    with lease.finishing():
        pass
