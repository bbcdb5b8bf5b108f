from functools import cached_property

from django.db import models
from django.utils import timezone
from pydantic import TypeAdapter

from courseware.courses.models import Course
from courseware.exact import ExactJSONField
from courseware.history import AppendOnly
from grader import questions
from grader.contract import TaskCard

CARDS = TypeAdapter(TaskCard)


class Pool(models.TextChoices):
    PRACTICE = "practice"
    GRADED = "graded"


class Question(models.Model):
    course = models.ForeignKey(Course, models.PROTECT, related_name="questions")
    slug = models.SlugField(max_length=80)
    latest = models.ForeignKey("QuestionVersion", models.PROTECT, null=True, related_name="+")
    current = models.ForeignKey(
        "QuestionVersion",
        models.PROTECT,
        null=True,
        related_name="+",
        help_text="The version dealt to students: the latest, once it has variants.",
    )
    exam_from = models.PositiveIntegerField(
        null=True,
        help_text="Set once homework may use it: the place from which exams have their own.",
    )
    homework_below = models.PositiveIntegerField(
        null=True, help_text="The place from which exams dealt even places too, in 0.1.0."
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "slug"], name="one_question")]

    def __str__(self) -> str:
        return self.slug


class QuestionVersion(models.Model):
    """Its content never changes. Only the tally of its variants does."""

    question = models.ForeignKey(Question, models.PROTECT, related_name="versions")
    unit = models.SlugField(max_length=80)
    topic = models.SlugField(max_length=80)
    use = models.CharField(max_length=10)
    generated = models.BooleanField()
    kind = models.CharField(max_length=20, default="", help_text="A generator's, if it is plain.")
    opening = models.CharField(max_length=200, default="", help_text="Its first words, for lists.")
    words = models.TextField(default="", help_text="Its text in folded case, for searches.")
    content = ExactJSONField()
    digest = models.CharField(max_length=64)
    trusted = models.BooleanField(default=False, help_text="Loaded from the operator's own folder.")
    imported = models.BooleanField(default=False, help_text="As a question bank's file had it.")
    created = models.DateTimeField(default=timezone.now)

    practice_count = models.PositiveIntegerField(default=0)
    graded_count = models.PositiveIntegerField(default=0)
    practice_wanted = models.PositiveIntegerField(default=0)
    graded_wanted = models.PositiveIntegerField(default=0)
    seeds_used = models.PositiveIntegerField(default=0)
    exhausted = models.BooleanField(default=False, help_text="New seeds give nothing new.")
    error = models.TextField(blank=True)

    def count(self, pool: Pool) -> int:
        return self.practice_count if pool == Pool.PRACTICE else self.graded_count


class Variant(AppendOnly):
    version = models.ForeignKey(QuestionVersion, models.PROTECT, related_name="variants")
    pool = models.CharField(max_length=10, choices=Pool)
    number = models.PositiveIntegerField(null=True, help_text="Its place in the pool, if dealt.")
    seed = models.BigIntegerField(default=0)
    identity = models.CharField(max_length=64, db_index=True)
    data = ExactJSONField()
    prompts = ExactJSONField(default=list, help_text="As HTML, drawn ahead for speed.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["version", "pool", "number"], name="one_variant")
        ]

    @cached_property
    def parsed(self) -> questions.Variant:
        return questions.load(self.data)


class Task(models.Model):
    course = models.ForeignKey(Course, models.PROTECT, related_name="tasks")
    slug = models.SlugField(max_length=80)
    title = models.CharField(max_length=200)
    latest = models.ForeignKey("TaskVersion", models.PROTECT, null=True, related_name="+")
    current = models.ForeignKey(
        "TaskVersion",
        models.PROTECT,
        null=True,
        related_name="+",
        help_text="The version that grades new submissions.",
    )
    used = models.BooleanField(default=False, help_text="Somebody has submitted to it.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "slug"], name="one_task")]

    def __str__(self) -> str:
        return self.title


class TaskVersion(models.Model):
    """An author's files, and what a worker prepared from them. Files are named by their hash."""

    task = models.ForeignKey(Task, models.PROTECT, related_name="versions")
    sources = models.JSONField(help_text="The author's files, by path.")
    created = models.DateTimeField(default=timezone.now)

    prepared = models.CharField(max_length=64, blank=True, help_text="Holds the hidden labels.")
    downloads = ExactJSONField(default=dict, help_text="The files that students get, by name.")
    card_data = ExactJSONField(default=dict)
    findings = ExactJSONField(default=list)
    error = models.TextField(blank=True, help_text="For staff: it may quote hidden data.")
    unavailable = models.BooleanField(default=False, help_text="The host has no sandbox.")

    @cached_property
    def card(self) -> TaskCard:
        return CARDS.validate_python(self.card_data)


class LastLoad(models.Model):
    """What a course folder last declared. Whatever differs from it now was changed on the site."""

    course = models.OneToOneField(Course, models.PROTECT, related_name="last_load")
    digests = models.JSONField(default=dict, help_text="By sort of content, then by slug.")
