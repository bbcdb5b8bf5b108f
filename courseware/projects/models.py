from django.db import models

from courseware.assessments.models import Assessment, Team
from courseware.courses.models import Enrolment
from courseware.history import AppendOnly


class Upload(AppendOnly):
    """A file as it was handed in, or its withdrawal. The last row of each name stands."""

    assessment = models.ForeignKey(Assessment, models.PROTECT, related_name="uploads")
    student = models.ForeignKey(Enrolment, models.PROTECT, related_name="uploads")
    team = models.ForeignKey(Team, models.PROTECT, null=True, related_name="uploads")
    name = models.CharField(max_length=200)
    file = models.CharField(max_length=64, blank=True, help_text="Empty for a withdrawal.")
    size = models.PositiveIntegerField(default=0)
    at = models.DateTimeField()

    class Meta:
        ordering = ["id"]


class Scorecard(models.Model):
    """The marks of a team, or those that a student has alone."""

    assessment = models.ForeignKey(Assessment, models.PROTECT, related_name="scorecards")
    team = models.OneToOneField(Team, models.PROTECT, null=True, related_name="+")
    student = models.ForeignKey(Enrolment, models.PROTECT, null=True, related_name="+")
    shares = models.JSONField(default=dict, help_text="Of each criterion's points, by its key.")
    comment = models.TextField(blank=True)
    receipt = models.CharField(
        max_length=20, blank=True, help_text="Of the files that were marked."
    )
    marker = models.ForeignKey(Enrolment, models.PROTECT, related_name="+")
    revision = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["assessment", "student"], name="one_scorecard")
        ]
