from django.db import models
from django.utils import timezone

from courseware.accounts.models import User
from courseware.assessments.models import Assessment
from courseware.courses.models import Course, Enrolment
from courseware.exact import FractionField
from courseware.history import AppendOnly


def hand_key(column_id: int) -> str:
    """Names a hand-entered column among assessments' slugs, which hold no dot."""
    return f"hand.{column_id}"


class HandColumn(models.Model):
    """A column of marks for work that is done outside the site."""

    course = models.ForeignKey(Course, models.PROTECT, related_name="hand_columns")
    title = models.CharField(max_length=200)
    points = models.DecimalField(max_digits=9, decimal_places=4)
    category = models.CharField(max_length=60, blank=True, help_text="Its title in the scheme.")
    counts = models.BooleanField(default=True)
    released = models.BooleanField(default=False)
    removed = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.title


class TypedMark(AppendOnly):
    """What staff put in one cell. The latest stands, and its id is the cell's revision."""

    student = models.ForeignKey(Enrolment, models.PROTECT, related_name="typed_marks")
    assessment = models.ForeignKey(
        Assessment, models.PROTECT, null=True, related_name="typed_marks"
    )
    column = models.ForeignKey(HandColumn, models.PROTECT, null=True, related_name="typed_marks")
    value = models.TextField(blank=True, help_text="A fraction, missing, excused, or nothing.")
    reason = models.TextField(blank=True)
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]


class LockedMark(models.Model):
    """A final mark as it stood when it was locked."""

    student = models.OneToOneField(Enrolment, models.PROTECT, related_name="locked_mark")
    mark = FractionField()
    possible = FractionField()
    label = models.CharField(max_length=60, blank=True)
    passed = models.BooleanField(null=True)
    released = models.BooleanField(default=False)
    at = models.DateTimeField(default=timezone.now)
