from django.db import models
from django.utils import timezone

from courseware.assessments.models import Assessment
from courseware.courses.models import Course, Enrolment
from courseware.exact import ExactJSONField
from courseware.jobs.models import Job


class Transfer(models.Model):
    """A file on its way into a course or out of it. One that comes in is previewed first."""

    class Sort(models.TextChoices):
        BANK_IN = "bank-in", "Import of a question bank"
        ZIP_IN = "zip-in", "Upload of a course"
        BANK_OUT = "bank-out", "Export to Moodle XML"
        ZIP_OUT = "zip-out", "Download of the course"

    class State(models.TextChoices):
        WORKING = "working"
        PREVIEW = "preview"
        DONE = "done"
        FAILED = "failed"

    course = models.ForeignKey(Course, models.PROTECT, related_name="transfers")
    by = models.ForeignKey(Enrolment, models.PROTECT, related_name="+")
    sort = models.CharField(max_length=10, choices=Sort)
    state = models.CharField(max_length=10, choices=State, default=State.WORKING)
    name = models.CharField(max_length=200)
    file = models.CharField(max_length=64, blank=True, help_text="The hash of what came or goes.")
    options = models.JSONField(default=dict)
    report = models.JSONField(default=dict)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]


class Trial(models.Model):
    """A generator as it stands in somebody's editor, and what a worker drew from it."""

    by = models.ForeignKey(Enrolment, models.PROTECT, related_name="trials")
    content = ExactJSONField()
    outcome = ExactJSONField(null=True)


class Trimming(models.Model):
    """What unticked topics did to an assessment, so that ticking them again undoes it."""

    assessment = models.OneToOneField(Assessment, models.CASCADE, related_name="+")
    before = models.JSONField()
    after = models.JSONField()
