from datetime import UTC, datetime
from fractions import Fraction
from math import inf

from django.db import models
from django.utils import timezone

from courseware.assessments.models import Assessment, Sitting
from courseware.attempts.clock import Clock
from courseware.bank.models import Variant
from courseware.courses.models import Enrolment
from courseware.exact import ExactJSONField, FractionField
from courseware.history import AppendOnly


class Attempt(models.Model):
    class Ending(models.TextChoices):
        STUDENT = "student", "Handed in"
        EXPIRY = "expiry", "Time ran out"
        STAFF = "staff", "Handed in by staff"
        PAPER = "paper", "On paper"

    assessment = models.ForeignKey(Assessment, models.PROTECT, related_name="attempts")
    student = models.ForeignKey(Enrolment, models.PROTECT, related_name="attempts")
    sitting = models.ForeignKey(Sitting, models.PROTECT, null=True, related_name="attempts")
    number = models.PositiveIntegerField()
    started = models.DateTimeField()
    clock_data = models.JSONField()
    deadline = models.DateTimeField(null=True, help_text="Derived from the clock.")
    timed = models.BooleanField(help_text="Gets back the time that the server is down.")
    wrong_penalty = FractionField(default=0)

    handed_in = models.DateTimeField(null=True)
    stopped = models.DateTimeField(
        null=True, help_text="When it was ended. `handed_in` is never after the deadline."
    )
    ending = models.CharField(max_length=10, choices=Ending, blank=True)
    receipt = models.CharField(max_length=20, blank=True)
    worked_until = models.DateTimeField(null=True, help_text="Decides any late penalty.")
    share = FractionField(null=True, help_text="Of the questions' points, before any late penalty.")
    waiting = models.BooleanField(default=False, help_text="For a person to mark an answer.")

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["assessment", "student", "number"], name="one_attempt"),
            models.UniqueConstraint(
                fields=["student", "assessment"],
                condition=models.Q(handed_in=None),
                name="one_attempt_under_way",
            ),
        ]
        indexes = [
            models.Index(fields=["handed_in", "deadline"], name="attempt_expiry"),
            models.Index(
                fields=["assessment"], condition=models.Q(waiting=True), name="attempt_waiting"
            ),
        ]

    @property
    def clock(self) -> Clock:
        return Clock.load(self.clock_data)

    def was_open(self, at: datetime) -> bool:
        """Whether it had yet to be ended then, so that nothing of its keys could be known."""
        return not self.handed_in or (self.stopped is not None and at < self.stopped)

    def set_clock(self, clock: Clock) -> None:
        end = clock.ends()[-1]
        self.clock_data = clock.dump()
        self.deadline = None if end == inf else datetime.fromtimestamp(end, UTC)


class Slot(models.Model):
    """One question of an attempt, with a copy of the answer that stands and its credit."""

    class State(models.TextChoices):
        BLANK = "blank", "Not answered"
        PARTIAL = "partial", "Partly answered"
        COMPLETE = "complete", "Answered"
        UNREADABLE = "unreadable", "Can't be read"

    attempt = models.ForeignKey(Attempt, models.PROTECT, related_name="slots", db_index=False)
    position = models.PositiveSmallIntegerField(help_text="Counts from 1.")
    section = models.PositiveSmallIntegerField(default=0)
    variant = models.ForeignKey(Variant, models.PROTECT, related_name="slots")
    seed = models.BigIntegerField(help_text="Shuffles the options.")
    points = FractionField()

    raw = ExactJSONField(default=dict)
    revision = models.PositiveIntegerField(default=0)
    writer = models.CharField(max_length=32, blank=True, help_text="The page that last saved.")
    sequence = models.PositiveIntegerField(default=0, help_text="That page's count of changes.")
    saved = models.DateTimeField(null=True)
    state = models.CharField(max_length=10, choices=State, default=State.BLANK)
    flagged = models.BooleanField(default=False)

    credit = FractionField(default=0, help_text="From 0 to 1, or negative by penalty.")
    waiting = models.BooleanField(default=False)
    mistakes = models.JSONField(default=list)
    awarded = models.JSONField(default=dict, help_text="A person's credit, by section of the form.")
    override = FractionField(null=True, help_text="Points that stand whatever the credit.")
    dropped = models.BooleanField(default=False, help_text="It counts for nobody.")

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["attempt", "position"], name="one_slot")]

    @property
    def earned(self) -> Fraction:
        points: Fraction = self.points * self.credit if self.override is None else self.override
        return points


class Answer(AppendOnly):
    """Every save that reached the server, whether or not it came to stand."""

    class Outcome(models.TextChoices):
        SAVED = "saved"
        UNREADABLE = "unreadable"
        CONFLICT = "conflict"
        LATE = "late"
        ACCEPTED = "accepted", "Accepted by staff"

    slot = models.ForeignKey(Slot, models.PROTECT, related_name="answers")
    raw = ExactJSONField()
    replaces = models.PositiveIntegerField(help_text="The revision that its page last knew.")
    outcome = models.CharField(max_length=10, choices=Outcome)
    at = models.DateTimeField()

    class Meta:
        ordering = ["id"]


HELD_BACK = (Answer.Outcome.LATE, Answer.Outcome.CONFLICT)


class Event(AppendOnly):
    """Something that happened to an attempt, other than a save."""

    attempt = models.ForeignKey(Attempt, models.PROTECT, related_name="events")
    what = models.TextField()
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]


class Heartbeat(models.Model):
    """One row: when a web server was last known to be serving."""

    at = models.DateTimeField()


class PracticeAnswer(models.Model):
    """A variant dealt for practice. It is answered once."""

    student = models.ForeignKey(Enrolment, models.PROTECT, related_name="practice")
    variant = models.ForeignKey(Variant, models.PROTECT, related_name="+")
    seed = models.BigIntegerField()
    scope = models.CharField(max_length=100, help_text="What the student chose to practise.")
    raw = ExactJSONField(default=dict)
    credit = FractionField(null=True)
    mistakes = models.JSONField(default=list)
    answered = models.DateTimeField(null=True)
