import hmac
import secrets
from decimal import Decimal
from zoneinfo import ZoneInfo

from django.db import models
from django.utils import timezone

from courseware.accounts.models import User
from courseware.exact import ExactJSONField
from courseware.history import AppendOnly
from grader.authoring.course import MAX_DESCRIPTION


def new_secret() -> str:
    return secrets.token_hex(32)


class Course(models.Model):
    title = models.CharField(max_length=200)
    description = models.TextField(blank=True, max_length=MAX_DESCRIPTION)
    time_zone = models.CharField(max_length=64, default="UTC")
    join_code = models.CharField(max_length=20, blank=True, db_index=True, editable=False)
    secret = models.CharField(max_length=64, default=new_secret, editable=False)
    skipped_topics = models.JSONField(default=list, editable=False, help_text="Not taught.")
    scheme = ExactJSONField(default=dict, editable=False, help_text="How marks add up.")
    scheme_loaded = ExactJSONField(default=dict, editable=False, help_text="As last loaded.")
    created = models.DateTimeField(default=timezone.now, editable=False)

    def __str__(self) -> str:
        return self.title

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    def seed(self, *purpose: object, bits: int = 63) -> int:
        """A number that nobody can work out without this course's row in the database."""
        digest = hmac.digest(self.secret.encode(), repr(purpose).encode(), "sha256")
        return int.from_bytes(digest) >> (256 - bits)


class Role(models.TextChoices):
    STUDENT = "student"
    ASSISTANT = "assistant"
    INSTRUCTOR = "instructor"


class Enrolment(models.Model):
    """A person in a course. All their work hangs from it, so dropping them keeps the row."""

    course = models.ForeignKey(Course, models.PROTECT, related_name="enrolments")
    user = models.ForeignKey(User, models.PROTECT, related_name="enrolments")
    role = models.CharField(max_length=10, choices=Role, default=Role.STUDENT)
    active = models.BooleanField(default=True)
    seat = models.PositiveIntegerField(help_text="Counts from 0; deals out distinct variants.")
    time_factor = models.DecimalField(max_digits=4, decimal_places=2, default=Decimal(1))

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["course", "user"], name="one_enrolment"),
            models.UniqueConstraint(fields=["course", "seat"], name="one_seat"),
        ]

    def __str__(self) -> str:
        return str(self.user)

    @property
    def is_staff(self) -> bool:
        return self.role != Role.STUDENT

    @property
    def is_instructor(self) -> bool:
        return self.role == Role.INSTRUCTOR


class Unit(models.Model):
    course = models.ForeignKey(Course, models.PROTECT, related_name="units")
    slug = models.SlugField(max_length=80)
    number = models.PositiveSmallIntegerField()
    title = models.CharField(max_length=200)
    note = models.TextField(blank=True)
    images = ExactJSONField(default=dict)
    topics = ExactJSONField(default=list, help_text="Pairs of slug and title, in order.")
    opens = models.DateTimeField(null=True, help_text="Students see it from then.")
    retired = models.BooleanField(default=False)

    class Meta:
        ordering = ["number", "id"]
        constraints = [models.UniqueConstraint(fields=["course", "slug"], name="one_unit")]

    def __str__(self) -> str:
        return self.title


class AuditEntry(AppendOnly):
    """Something that staff changed, with who did it and why."""

    course = models.ForeignKey(Course, models.PROTECT, related_name="audit")
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    what = models.TextField()
    why = models.TextField(blank=True)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]
        verbose_name_plural = "audit entries"
