from django.db import models
from django.utils import timezone


class Priority(models.IntegerChoices):
    EXAM = 0
    FIRST_VARIANTS = 1
    HOMEWORK = 2
    CONTENT = 3
    BULK = 4


class Job(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    kind = models.CharField(max_length=40)
    subject = models.BigIntegerField(help_text="The id of the row that the job works on.")
    details = models.JSONField(default=dict)
    priority = models.SmallIntegerField(choices=Priority)
    owner = models.BigIntegerField(null=True, help_text="The user whose turn this job takes.")
    owner_served = models.FloatField(default=0, help_text="When the owner last had a turn.")
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    tries = models.PositiveSmallIntegerField(default=0, help_text="An outage uses none.")
    lease = models.PositiveIntegerField(
        default=0, db_default=0, help_text="Rises with every claim, and so names its holder."
    )
    worker = models.CharField(
        max_length=300,
        blank=True,
        default="",
        db_default="",
        help_text="The host and process of its latest try.",
    )
    free_at = models.DateTimeField(
        default=timezone.now, help_text="When its lease lapses, or it may next be tried."
    )
    progress = models.FloatField(default=0)
    error = models.TextField(blank=True)
    created = models.DateTimeField(default=timezone.now)
    started = models.DateTimeField(null=True, help_text="When its latest try began.")
    finished = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["finished", "priority", "owner_served", "id"], name="job_order"),
            models.Index(fields=["owner", "id"], name="job_owner"),
            models.Index(fields=["kind", "subject"], name="job_subject"),
            models.Index(
                fields=["finished"], condition=models.Q(state="failed"), name="job_failed"
            ),
        ]
