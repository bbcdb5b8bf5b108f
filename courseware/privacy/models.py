from django.db import models
from django.utils import timezone

from courseware.accounts.models import User
from courseware.jobs.models import Job


class Export(models.Model):
    """A zip of one person's data, kept for a day."""

    person = models.ForeignKey(User, models.CASCADE, related_name="+")
    whole = models.BooleanField(help_text="For an administrator: with unreleased marks too.")
    file = models.CharField(max_length=64, blank=True)
    problem = models.TextField(blank=True)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(default=timezone.now)


class Erasure(models.Model):
    """Once its person's rows are gone, it says only that somebody was erased, and when."""

    person = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    files = models.JSONField(default=list, help_text="Those that have yet to be deleted.")
    problem = models.TextField(blank=True)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    finished = models.DateTimeField(null=True)


class Sheet(models.Model):
    """An uploaded sheet of marks, kept for a day so that it can be previewed and applied."""

    file = models.CharField(max_length=64, unique=True)
    uploaded = models.DateTimeField()
