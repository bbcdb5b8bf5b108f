from django.db import models

from courseware.courses.models import Course
from courseware.exact import ExactJSONField
from courseware.jobs.models import Job


class Summary(models.Model):
    """What a worker last found about an assessment, a task or a class. It can be made again."""

    class Sort(models.TextChoices):
        ASSESSMENT = "assessment"
        TASK = "task"
        CLASS = "class"

    course = models.ForeignKey(Course, models.CASCADE, related_name="summaries")
    sort = models.CharField(max_length=10, choices=Sort)
    subject = models.BigIntegerField(help_text="The id of the assessment, task or course.")
    data = ExactJSONField(null=True)
    made = models.DateTimeField(null=True)
    changes = models.JSONField(default=list, help_text="The staff's latest that it takes in.")
    work = models.JSONField(default=list, help_text="How much of the students' it takes in.")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["sort", "subject"], name="one_summary")]

    @property
    def working(self) -> bool:
        return self.job is not None and self.job.finished is None

    @property
    def failed(self) -> bool:
        return self.job is not None and self.job.state == Job.State.FAILED
