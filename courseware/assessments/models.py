from decimal import Decimal
from functools import cached_property

from django.db import models

from courseware.bank.models import Question, Task
from courseware.courses.models import Course, Enrolment, Unit
from courseware.exact import ExactJSONField
from grader.authoring.assessment import Policy


class Purpose(models.TextChoices):
    PRACTICE = "practice"
    HOMEWORK = "homework"
    EXAM = "exam"
    PROJECT = "project"


class Assessment(models.Model):
    course = models.ForeignKey(Course, models.PROTECT, related_name="assessments")
    slug = models.SlugField(max_length=80)
    title = models.CharField(max_length=200)
    purpose = models.CharField(max_length=10, choices=Purpose)
    unit = models.ForeignKey(Unit, models.PROTECT, null=True, related_name="assessments")
    instructions = models.TextField(blank=True)
    published = models.BooleanField(default=False)
    rules = ExactJSONField(default=dict, help_text="A Policy.")
    released = models.JSONField(default=list, help_text="What staff have released by hand.")
    loaded = ExactJSONField(default=dict, help_text="As a course folder last declared it.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "slug"], name="one_assessment")]

    def __str__(self) -> str:
        return self.title

    @cached_property
    def policy(self) -> Policy:
        return Policy.model_validate(self.rules)

    @property
    def is_exam(self) -> bool:
        return self.purpose == Purpose.EXAM

    @property
    def is_supervised(self) -> bool:
        """All its work, model tasks too, is done inside an attempt."""
        policy = self.policy
        return self.is_exam or bool(policy.minutes or policy.sections or policy.access_code)

    @cached_property
    def question_items(self) -> list[Item]:
        return [item for item in self.items.all() if item.task_id is None]

    @cached_property
    def task_items(self) -> list[Item]:
        return [item for item in self.items.all() if item.task_id is not None]

    @property
    def question_count(self) -> int:
        return sum(item.count for item in self.question_items if not item.criterion)

    @property
    def question_points(self) -> Decimal:
        return sum((item.points * item.count for item in self.question_items), Decimal(0))

    @property
    def points(self) -> Decimal:
        return sum((item.points for item in self.task_items), self.question_points)

    @cached_property
    def attempt_points(self) -> Decimal:
        """What one attempt is out of."""
        return self.points if self.is_supervised else self.question_points


class Item(models.Model):
    """A question, a draw, a task or a project's criterion. Attempts copy what they need of it."""

    assessment = models.ForeignKey(Assessment, models.CASCADE, related_name="items")
    section = models.PositiveSmallIntegerField(default=0, help_text="Counts from 0.")
    question = models.ForeignKey(Question, models.PROTECT, null=True, related_name="+")
    topics = models.JSONField(default=list)
    count = models.PositiveSmallIntegerField(default=1)
    task = models.ForeignKey(Task, models.PROTECT, null=True, related_name="items")
    criterion = models.CharField(max_length=200, blank=True)
    individual = models.BooleanField(default=False)
    points = models.DecimalField(max_digits=9, decimal_places=4)

    class Meta:
        ordering = ["section", "id"]


class Sitting(models.Model):
    """One holding of an exam. An exam that has sittings is open to their candidates alone."""

    assessment = models.ForeignKey(Assessment, models.PROTECT, related_name="sittings")
    title = models.CharField(max_length=200)
    opens = models.DateTimeField()
    closes = models.DateTimeField()
    everyone = models.BooleanField(default=True, help_text="Or else only the candidates named.")
    candidates = models.ManyToManyField(Enrolment, related_name="sittings", blank=True)

    class Meta:
        ordering = ["opens", "id"]

    def __str__(self) -> str:
        return self.title


class Extension(models.Model):
    """One student's exception to one assessment's rules."""

    assessment = models.ForeignKey(Assessment, models.PROTECT, related_name="extensions")
    student = models.ForeignKey(Enrolment, models.PROTECT, related_name="extensions")
    sitting = models.ForeignKey(Sitting, models.PROTECT, null=True, related_name="+")
    closes = models.DateTimeField(null=True)
    minutes = models.PositiveIntegerField(default=0)
    attempts = models.PositiveSmallIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["assessment", "student"], name="one_extension")
        ]


class Team(models.Model):
    """Students who share their work on one assessment."""

    assessment = models.ForeignKey(Assessment, models.PROTECT, related_name="teams")
    name = models.CharField(max_length=60)
    code = models.CharField(max_length=20, help_text="A member gives it to those who may join.")

    def __str__(self) -> str:
        return self.name


class TeamMember(models.Model):
    team = models.ForeignKey(Team, models.CASCADE, related_name="members")
    assessment = models.ForeignKey(Assessment, models.PROTECT, related_name="team_members")
    student = models.ForeignKey(Enrolment, models.PROTECT, related_name="teams")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["assessment", "student"], name="one_team")]
