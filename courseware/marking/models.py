from django.db import models
from django.utils import timezone

from courseware.accounts.codes import new_code
from courseware.assessments.models import Assessment
from courseware.attempts.models import Slot
from courseware.bank.models import Question, Task
from courseware.courses.models import Enrolment
from courseware.exact import FractionField


class Rubric(models.Model):
    """How one open section of a question is marked in one assessment."""

    assessment = models.ForeignKey(Assessment, models.PROTECT, related_name="rubrics")
    question = models.ForeignKey(Question, models.PROTECT, related_name="+")
    section = models.PositiveSmallIntegerField()
    shape = models.CharField(max_length=64, help_text="Of the shares that the question gave it.")
    first_slot = models.ForeignKey(
        Slot, models.PROTECT, related_name="+", help_text="Says what the section is worth."
    )
    revision = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["section", "id"]
        constraints = [
            models.UniqueConstraint(
                fields=["assessment", "question", "section", "shape"], name="one_rubric"
            )
        ]


class RubricItem(models.Model):
    """Something to tick. One that is worth nothing is a reusable comment."""

    rubric = models.ForeignKey(Rubric, models.CASCADE, related_name="items")
    text = models.TextField()
    origin = models.PositiveSmallIntegerField(
        null=True, help_text="The question's criterion that words it, until staff reword it."
    )
    share = FractionField(help_text="Of its section's credit. A deduction is negative.")

    class Meta:
        ordering = ["id"]


class Ticket(models.Model):
    """Stands for an answer on the marking pages, under a code that says nothing of its author."""

    slot = models.OneToOneField(Slot, models.CASCADE, related_name="ticket")
    code = models.CharField(max_length=20, unique=True, default=new_code)
    holder = models.ForeignKey(Enrolment, models.PROTECT, null=True, related_name="+")
    held_until = models.DateTimeField(null=True)
    revision = models.PositiveIntegerField(default=0, help_text="How often it has been marked.")
    marker = models.ForeignKey(Enrolment, models.PROTECT, null=True, related_name="+")
    marked = models.DateTimeField(null=True)


class Verdict(models.Model):
    """What a person made of one section of an answer. `Slot.awarded` holds the credit it gives."""

    slot = models.ForeignKey(Slot, models.CASCADE, related_name="verdicts")
    section = models.PositiveSmallIntegerField()
    rubric = models.ForeignKey(Rubric, models.PROTECT, related_name="verdicts")
    answer = models.CharField(max_length=64, help_text="The fingerprint of what was marked.")
    ticked = models.JSONField(default=list, help_text="Ids of rubric items.")
    adjustment = FractionField(default=0, help_text="A share of the section's credit.")
    comment = models.TextField(blank=True)
    outdated = models.BooleanField(default=False, help_text="Has yet to follow a rubric's change.")

    class Meta:
        ordering = ["section"]
        constraints = [models.UniqueConstraint(fields=["slot", "section"], name="one_verdict")]


class Review(models.Model):
    """A student's request to look again at a question, a task, or else the whole assessment."""

    student = models.ForeignKey(Enrolment, models.PROTECT, related_name="reviews")
    assessment = models.ForeignKey(Assessment, models.PROTECT, related_name="reviews")
    slot = models.ForeignKey(Slot, models.PROTECT, null=True, related_name="reviews")
    task = models.ForeignKey(Task, models.PROTECT, null=True, related_name="+")
    subject = models.CharField(max_length=250)
    seen = FractionField(null=True, help_text="The points that the student was shown.")
    message = models.TextField()
    asked = models.DateTimeField(default=timezone.now)

    reply = models.TextField(blank=True)
    replier = models.ForeignKey(Enrolment, models.PROTECT, null=True, related_name="+")
    replied = models.DateTimeField(null=True)

    class Meta:
        ordering = ["id"]
