from django.db import models
from django.utils import timezone

from courseware.courses.models import Course, Enrolment
from courseware.jobs.models import Job
from courseware.rosters.entries import FIELDS, Entry


class Upload(models.Model):
    """A roster file, on its way from preview to import."""

    class State(models.TextChoices):
        READING = "reading"
        READY = "ready"
        IMPORTING = "importing"
        DONE = "done"
        FAILED = "failed"

    course = models.ForeignKey(Course, models.PROTECT, related_name="roster_uploads")
    by = models.ForeignKey(Enrolment, models.PROTECT, related_name="+")
    name = models.CharField(max_length=200)
    file = models.CharField(max_length=64)
    state = models.CharField(max_length=10, choices=State, default=State.READING)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    problem = models.TextField(blank=True)
    system = models.CharField(max_length=20, blank=True)
    columns = models.JSONField(default=list, help_text="Each one's heading and an example.")
    mapping = models.JSONField(null=True, help_text="The column of each detail, counting from 0.")
    preview = models.JSONField(default=dict)
    drop = models.BooleanField(default=False, help_text="Drop those whom the file leaves out.")
    created = models.DateTimeField(default=timezone.now)


class Listing(models.Model):
    """A student as the rosters name them. Unlike their account, it belongs to the course."""

    enrolment = models.ForeignKey(Enrolment, models.PROTECT, related_name="listings")
    first_name = models.TextField(blank=True)
    last_name = models.TextField(blank=True)
    email = models.TextField(blank=True)
    username = models.TextField(blank=True)
    student_id = models.TextField(blank=True)
    canvas_id = models.TextField(blank=True)
    section = models.TextField(blank=True)
    keys = models.JSONField(help_text="By system: the details exactly as it last gave them.")
    pending = models.ForeignKey(
        Upload, models.PROTECT, null=True, related_name="staged", help_text="Not yet in effect."
    )
    is_newcomer = models.BooleanField(default=False, help_text="Its place is pending too.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["enrolment"], condition=models.Q(pending=None), name="one_listing"
            )
        ]

    @property
    def entry(self) -> Entry:
        """The latest of each detail, from any roster."""
        return Entry(*(getattr(self, name) for name in FIELDS))


class Destination(models.Model):
    """Another system's gradebook for this course."""

    course = models.ForeignKey(Course, models.PROTECT, related_name="destinations")
    system = models.CharField(max_length=20)
    headings = models.JSONField(default=list, help_text="Of the last roster that it exported.")
    chosen = models.JSONField(default=dict, help_text="Where each of our columns last went.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "system"], name="one_destination")]
