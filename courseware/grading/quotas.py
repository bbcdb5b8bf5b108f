"""How often a student may submit. Quotas bound what public scores can reveal. Pure rules."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, time, timedelta, tzinfo
from math import ceil

from grader.authoring.assessment import Policy

MAX_WAITING = 5
MINUTE = timedelta(minutes=1)


@dataclass(frozen=True)
class Use:
    """One earlier submission or check of this task."""

    at: datetime
    spent: bool
    waiting: bool = False
    here: bool = True  # made in this assessment, and in this attempt if it has them


@dataclass(frozen=True)
class Quota:
    left: int | None  # None means no limit
    left_today: int | None
    resets: datetime
    pause: int  # seconds until the rate limit allows another run
    queue_full: bool

    def obstacle(self, is_check: bool) -> str:
        if not is_check and self.left == 0:
            return "You have used all your submissions for this task. Check is still free."
        if not is_check and self.left_today == 0:
            return (
                "You have used today's submissions. "
                f"They reset on {self.resets:%a %d %b at %H:%M %Z}. Check is still free."
            )
        if self.pause:
            return f"That is too many runs in a minute. Try again in {self.pause} seconds."
        if self.queue_full:
            return f"{MAX_WAITING} of your runs are waiting. Try again when one has finished."
        return ""


def _left(limit: int | None, used: int) -> int | None:
    return None if limit is None else max(0, limit - used)


def quota(policy: Policy, uses: Sequence[Use], now: datetime, zone: tzinfo) -> Quota:
    today = now.astimezone(zone).date()
    spent = [use for use in uses if use.spent]
    recent = sorted((use.at for use in uses if now - use.at < MINUTE), reverse=True)
    blocking = recent[policy.submissions_a_minute - 1 : policy.submissions_a_minute]
    return Quota(
        left=_left(policy.submissions, sum(use.here for use in spent)),
        left_today=_left(
            policy.submissions_a_day, sum(use.at.astimezone(zone).date() == today for use in spent)
        ),
        resets=datetime.combine(today + timedelta(days=1), time(), zone),
        pause=ceil((blocking[0] + MINUTE - now).total_seconds()) if blocking else 0,
        queue_full=sum(use.waiting for use in uses) >= MAX_WAITING,
    )
