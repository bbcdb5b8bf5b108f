from functools import cached_property

from django.db import models
from django.utils import timezone
from pydantic import TypeAdapter

from courseware.bank.models import Task
from courseware.courses.models import Course
from courseware.exact import ExactJSONField
from courseware.jobs.models import Job
from grader.authoring.proposing.choices import Choices
from grader.authoring.proposing.outcome import Outcome
from grader.authoring.proposing.profile import Profile

PROFILES = TypeAdapter(Profile)
CHOICES = TypeAdapter(Choices)
OUTCOMES = TypeAdapter(Outcome)


class Draft(models.Model):
    """An uploaded table on its way to being a task. It holds labels, so it is for staff alone."""

    course = models.ForeignKey(Course, models.PROTECT, related_name="task_drafts")
    name = models.CharField(max_length=200, help_text="Of the uploaded file.")
    upload = models.CharField(max_length=64)
    slug = models.SlugField(max_length=80, help_text="The task's, on which its split depends.")
    created = models.DateTimeField(default=timezone.now)

    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="+")
    error = models.TextField(blank=True, help_text="Why the file can't be read.")
    profile_data = ExactJSONField(null=True)

    trial = models.PositiveIntegerField(default=0, help_text="Counts changes of the settings.")
    choices_data = ExactJSONField(null=True)
    outcome_data = ExactJSONField(null=True, help_text="Of the present settings.")
    data = models.CharField(max_length=64, blank=True, help_text="The task's data file.")
    task = models.OneToOneField(Task, models.PROTECT, null=True, related_name="draft")

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name

    @cached_property
    def profile(self) -> Profile:
        return PROFILES.validate_python(self.profile_data)

    @property
    def choices(self) -> Choices:
        return CHOICES.validate_python(self.choices_data)

    @cached_property
    def outcome(self) -> Outcome | None:
        return OUTCOMES.validate_python(self.outcome_data) if self.outcome_data else None
