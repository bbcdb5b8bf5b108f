from django.db import models

from courseware.assessments.models import Assessment, Sitting
from courseware.attempts.models import Attempt
from courseware.courses.models import Enrolment
from courseware.exact import ExactJSONField


class Conditions(models.Model):
    """How an exam is held. An exam that has no row is closed-book, from any network and device."""

    assessment = models.OneToOneField(Assessment, models.CASCADE, related_name="conditions")
    open_book = models.BooleanField(default=False)
    networks = models.TextField(blank=True, help_text="Separated by spaces. None admits all.")
    approve_devices = models.BooleanField(default=False, help_text="All but the first.")
    announcements = ExactJSONField(default=list, help_text="Here, so a pulse is one query.")

    class Meta:
        verbose_name_plural = "conditions"


class Device(models.Model):
    """A browser that has asked for a page of an attempt."""

    class State(models.TextChoices):
        ALLOWED = "allowed"
        WAITING = "waiting", "Waiting for approval"
        OUTSIDE = "outside", "Outside the room"
        BLOCKED = "blocked"

    attempt = models.ForeignKey(Attempt, models.PROTECT, related_name="devices", db_index=False)
    token = models.CharField(max_length=32, help_text="From the browser's cookie.")
    number = models.PositiveSmallIntegerField(help_text="Counts from 1 in each attempt.")
    state = models.CharField(max_length=10, choices=State)
    addresses = models.TextField(help_text="Separated by spaces, oldest first.")
    browser = models.CharField(max_length=200, blank=True)
    first_seen = models.DateTimeField()

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["attempt", "token"], name="one_device")]

    def __str__(self) -> str:
        return f"Device {self.number}"


class ExamPass(models.Model):
    """A sign-in code for one exam. The session that it opened lasts only as long as this row."""

    assessment = models.ForeignKey(Assessment, models.CASCADE, related_name="+")
    student = models.ForeignKey(Enrolment, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64, unique=True)
    expires = models.DateTimeField()
    used = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["student", "assessment"], name="one_pass")]


class Paper(models.Model):
    """One candidate's printed exam. An absentee's has no attempt."""

    assessment = models.ForeignKey(Assessment, models.PROTECT, related_name="papers")
    sitting = models.ForeignKey(Sitting, models.PROTECT, null=True, related_name="+")
    student = models.ForeignKey(Enrolment, models.PROTECT, related_name="papers")
    attempt = models.OneToOneField(Attempt, models.PROTECT, null=True, related_name="paper")
    code = models.CharField(max_length=20, db_index=True)
    printed = models.DateTimeField()
    set_aside = models.JSONField(default=list, help_text="An absentee's questions.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["sitting", "student"], name="one_paper_a_sitting"),
            models.UniqueConstraint(
                fields=["assessment", "student"], condition=models.Q(sitting=None), name="one_paper"
            ),
        ]

    def __str__(self) -> str:
        return self.code
