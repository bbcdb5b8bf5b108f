"""When one student may work on an assessment, and what lateness costs. Pure rules."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from decimal import Decimal
from fractions import Fraction

from grader.authoring.assessment import Policy

GRACE = timedelta(seconds=10)  # admits requests that were in flight at a deadline


@dataclass(frozen=True)
class Allowance:
    """What one student gets beyond everyone else."""

    factor: Decimal = Decimal(1)  # standing extra time
    closes: datetime | None = None
    minutes: int = 0
    attempts: int = 0


@dataclass(frozen=True)
class Window:
    opens: datetime | None
    closes: datetime | None  # work is on time until then
    late: tuple[tuple[datetime, Fraction], ...]  # until when, and the share lost
    limits: tuple[float, ...]  # seconds for each section; none when untimed
    attempts: int | None
    sitting_id: int | None = None

    @property
    def last(self) -> datetime | None:
        """The last moment at which work is taken at all."""
        return self.late[-1][0] if self.late else self.closes

    def has_opened(self, now: datetime) -> bool:
        return self.opens is None or self.opens <= now

    def has_ended(self, now: datetime) -> bool:
        return self.last is not None and self.last < now

    def is_open(self, now: datetime) -> bool:
        return self.has_opened(now) and not self.has_ended(now)

    def penalty(self, at: datetime) -> Fraction:
        if not self.late or self.closes is None or at <= self.closes + GRACE:
            return Fraction(0)
        return next((lost for until, lost in self.late if at <= until + GRACE), self.late[-1][1])


def days_after(moment: datetime, days: int, zone: tzinfo) -> datetime:
    """The same time on the course's clocks, which is not 24 hours a day across a clock change."""
    return (moment.astimezone(zone) + timedelta(days=days)).astimezone(UTC)


def window(
    policy: Policy, is_exam: bool, allowance: Allowance, zone: tzinfo, sitting_id: int | None = None
) -> Window:
    """Extra time lengthens the time limit and moves the closing time by as much."""
    opens = policy.opens and policy.opens.astimezone(UTC)
    closes = policy.closes and policy.closes.astimezone(UTC)
    minutes = [policy.minutes] if policy.minutes else [part.minutes for part in policy.sections]
    usual = 60.0 * sum(minutes)
    if not usual and is_exam and opens and closes:
        usual = (closes - opens).total_seconds()
    extra = usual * float(allowance.factor - 1) + 60 * allowance.minutes
    if closes:
        closes += timedelta(seconds=extra)
    if allowance.closes:
        closes = allowance.closes.astimezone(UTC)
    attempts = policy.attempts or (1 if is_exam else None)
    steps = sorted(policy.late, key=lambda step: step.days)
    return Window(
        opens=opens,
        closes=closes,
        late=tuple(
            (days_after(closes, s.days, zone), Fraction(s.penalty)) for s in steps if closes
        ),
        limits=tuple(60 * part * (usual + extra) / usual for part in minutes),
        attempts=attempts and attempts + allowance.attempts,
        sitting_id=sitting_id,
    )
