from django.db import models
from django.utils import timezone

from courseware.assessments.models import Assessment
from courseware.attempts.models import Attempt, Slot
from courseware.bank.models import Question, QuestionVersion, Task, TaskVersion, Variant
from courseware.courses.models import Course, Enrolment
from courseware.exact import ExactJSONField, FractionField
from courseware.grading.models import Result, Submission
from courseware.jobs.models import Job


class Regrade(models.Model):
    """A change to how one question of an assessment, or one task, is marked. So is its undoing."""

    class Action(models.TextChoices):
        KEY = "key"
        DROP = "drop"
        LATEST = "latest"
        TASK = "task"

    class State(models.TextChoices):
        PREVIEWING = "previewing", "Working out the preview"
        READY = "ready", "Waiting for you"
        APPLYING = "applying", "Being applied"
        APPLIED = "applied"
        UNDONE = "undone"
        FAILED = "failed", "Not applied"
        DISCARDED = "discarded"

    course = models.ForeignKey(Course, models.PROTECT, related_name="regrades")
    action = models.CharField(max_length=10, choices=Action)
    undoes = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    title = models.TextField()
    basis = models.PositiveIntegerField(help_text="How many regrades its subject had had.")

    assessment = models.ForeignKey(Assessment, models.PROTECT, null=True, related_name="regrades")
    question = models.ForeignKey(Question, models.PROTECT, null=True, related_name="+")
    question_latest = models.ForeignKey(
        QuestionVersion, models.PROTECT, null=True, related_name="+"
    )
    base = models.ForeignKey(
        Variant, models.PROTECT, null=True, related_name="+", help_text="Its key is changed."
    )
    corrected = ExactJSONField(null=True, help_text="The base's data, with the new key.")

    task = models.ForeignKey(Task, models.PROTECT, null=True, related_name="regrades")
    task_current = models.ForeignKey(TaskVersion, models.PROTECT, null=True, related_name="+")
    task_latest = models.ForeignKey(TaskVersion, models.PROTECT, null=True, related_name="+")
    target = models.ForeignKey(TaskVersion, models.PROTECT, null=True, related_name="+")

    state = models.CharField(max_length=10, choices=State, default=State.PREVIEWING)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    cursor = models.BigIntegerField(default=0, help_text="The last variant that was drawn again.")
    notice = models.TextField(blank=True, help_text="Why it failed, or came back for a look.")
    edition = models.PositiveIntegerField(default=0, help_text="Counts its previews.")
    effect = models.JSONField(default=dict, help_text="An Effect.")

    by = models.ForeignKey(Enrolment, models.PROTECT, related_name="+")
    why = models.TextField(blank=True)
    created = models.DateTimeField(default=timezone.now)
    applied = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.title

    @property
    def is_busy(self) -> bool:
        return self.state in (self.State.PREVIEWING, self.State.APPLYING)


class SlotChange(models.Model):
    """What a regrade will write to one slot and its attempt, and what it replaces."""

    regrade = models.ForeignKey(Regrade, models.PROTECT, related_name="slots", db_index=False)
    slot = models.ForeignKey(Slot, models.CASCADE, related_name="+", db_index=False)
    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="+", db_index=False)
    stamp = models.TextField(help_text="All that it was worked out from.")
    old_variant = models.ForeignKey(Variant, models.PROTECT, related_name="+", db_index=False)
    old_share = FractionField(null=True)

    variant = models.ForeignKey(
        Variant,
        models.PROTECT,
        null=True,
        related_name="+",
        db_index=False,
        help_text="None stands for the corrected one, which the switch makes.",
    )
    credit = FractionField()
    waiting = models.BooleanField()
    mistakes = models.JSONField()
    dropped = models.BooleanField()
    share = FractionField(null=True)
    attempt_waiting = models.BooleanField()
    stranded = models.BooleanField(help_text="It asked something else, so it stays as it is.")
    by_hand = models.BooleanField(help_text="A person's mark stands on it.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["regrade", "slot"], name="one_slot_change"),
            models.UniqueConstraint(fields=["regrade", "attempt"], name="one_attempt_change"),
        ]


class ResultChange(models.Model):
    """The result that a regrade will make current for one submission, and the one it replaces."""

    regrade = models.ForeignKey(Regrade, models.PROTECT, related_name="results", db_index=False)
    submission = models.ForeignKey(Submission, models.PROTECT, related_name="+", db_index=False)
    old = models.ForeignKey(Result, models.PROTECT, related_name="+", db_index=False)
    new = models.ForeignKey(Result, models.PROTECT, related_name="+", db_index=False)
    rerun = models.BooleanField(help_text="Its code ran again.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["regrade", "submission"], name="one_result_change")
        ]
