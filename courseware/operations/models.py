from django.db import models


class WorkerSlot(models.Model):
    """The heartbeat of one process of a worker."""

    name = models.CharField(max_length=300, primary_key=True, help_text="As `Job.worker` has it.")
    host = models.CharField(max_length=255)
    worker = models.PositiveIntegerField(help_text="The id of its parent process.")
    version = models.CharField(max_length=40)
    seen = models.DateTimeField()
    sandbox = models.CharField(max_length=10)
    sandbox_note = models.TextField(blank=True)
    broker_problem = models.TextField(blank=True)


class Tally(models.Model):
    """Counts that only rise, shared by every web process."""

    name = models.CharField(max_length=20, primary_key=True)
    counts = models.JSONField(default=dict)
    counted = models.BigIntegerField(default=0, help_text="The last row that they include.")
    noted = models.BigIntegerField(default=0, help_text="The last row that there was at `at`.")
    at = models.DateTimeField(null=True)
