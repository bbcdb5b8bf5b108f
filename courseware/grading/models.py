from functools import cached_property

from django.db import models
from django.utils import timezone
from pydantic import TypeAdapter

from courseware.assessments.models import Assessment, Team
from courseware.attempts.models import Attempt
from courseware.bank.models import Task, TaskVersion
from courseware.courses.models import Enrolment
from courseware.exact import ExactJSONField
from courseware.history import AppendOnly
from courseware.jobs.models import Job
from grader.contract import Report, Standing

REPORTS = TypeAdapter(Report)
STANDINGS = TypeAdapter(Standing)


class Submission(models.Model):
    assessment = models.ForeignKey(Assessment, models.PROTECT, related_name="submissions")
    task = models.ForeignKey(Task, models.PROTECT, related_name="submissions")
    student = models.ForeignKey(Enrolment, models.PROTECT, related_name="submissions")
    attempt = models.ForeignKey(Attempt, models.PROTECT, null=True, related_name="submissions")
    team = models.ForeignKey(Team, models.PROTECT, null=True, related_name="submissions")
    name = models.CharField(max_length=200)
    file = models.CharField(max_length=64)
    size = models.PositiveIntegerField(default=0, db_default=0, help_text="Bytes, or 0 if unknown.")
    is_check = models.BooleanField(default=False, help_text="Runs the open phase alone, for free.")
    created = models.DateTimeField(default=timezone.now)
    resend_key = models.CharField(
        max_length=64, blank=True, default="", db_default="", help_text="The same when sent again."
    )

    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="+")
    result = models.OneToOneField("Result", models.PROTECT, null=True, related_name="current_for")
    turn = models.BigIntegerField(
        default=0, help_text="Orders submissions by when they were graded. A regrade keeps it."
    )
    spent = models.BooleanField(help_text="Counts against the quotas, as it does while it waits.")
    picked = models.BooleanField(default=False, help_text="The student wants this one to count.")

    class Meta:
        ordering = ["id"]

    @property
    def state(self) -> str:
        """`waiting`, `running`, or its result's status."""
        if self.result:
            return self.result.status
        return "running" if self.job and self.job.state == Job.State.RUNNING else "waiting"


class Result(AppendOnly):
    """One grading of a submission. A regrade adds another, and the submission names the current."""

    submission = models.ForeignKey(Submission, models.PROTECT, related_name="results")
    version = models.ForeignKey(TaskVersion, models.PROTECT, related_name="results")
    status = models.CharField(max_length=20, db_index=True)
    report_data = ExactJSONField()
    public_score = models.FloatField(null=True, help_text="Of the deciding metric, rounded.")
    public_merit = models.FloatField(
        null=True, help_text="The same, signed so that more is better."
    )
    public_mark = models.FloatField(null=True)
    public_low = models.FloatField(null=True)
    public_high = models.FloatField(null=True)
    rung = models.BinaryField(null=True, help_text="What the Ladder compares. Never shown.")

    private_data = ExactJSONField(null=True)
    private_mark = models.FloatField(null=True)
    private_score = models.FloatField(null=True)
    private_low = models.FloatField(null=True)
    private_high = models.FloatField(null=True)
    metrics = ExactJSONField(default=dict)
    predictions = models.CharField(max_length=64, blank=True, help_text="The hash of their file.")
    few_predictions = models.BinaryField(null=True, help_text="Or these, if too few for a file.")

    reached_hidden = models.BooleanField()
    data_hash = models.CharField(max_length=64, blank=True)
    libraries = models.JSONField(default=dict)
    seconds = models.FloatField()
    created = models.DateTimeField(default=timezone.now)

    @cached_property
    def report(self) -> Report:
        return REPORTS.validate_python(self.report_data)

    @cached_property
    def private(self) -> Standing | None:
        return STANDINGS.validate_python(self.private_data) if self.private_data else None
