"""An attempt's own clock. Pure rules, in seconds since the epoch.

Sections run one after another. Each ends at the earliest of its time limit, the assessment's last
moment, and the student's leaving it. Time that staff add moves both of the first two.
"""

from dataclasses import dataclass, replace
from math import inf
from typing import Any, Self

from courseware.assessments.windows import GRACE


@dataclass(frozen=True)
class Clock:
    started: float
    limits: tuple[float, ...] = ()  # for each section; none when untimed
    last: float | None = None
    added: tuple[tuple[int, float], ...] = ()  # to which section, and how much
    left: tuple[tuple[int, float], ...] = ()  # which section, and when
    reopened: tuple[tuple[float, float], ...] = ()  # when, and how much that added

    @classmethod
    def load(cls, data: dict[str, Any]) -> Self:
        added, left, reopened = (
            tuple((k, t) for k, t in data.get(name, ())) for name in ("added", "left", "reopened")
        )
        return cls(data["started"], tuple(data["limits"]), data["last"], added, left, reopened)

    def dump(self) -> dict[str, Any]:
        return dict(vars(self))

    def ends(self) -> list[float]:
        """When each section ends, which is infinity when nothing limits it."""
        ends, start, in_all = [], self.started, 0.0
        for section, limit in enumerate(self.limits or (inf,)):
            added = sum(seconds for to, seconds in self.added if to == section)
            in_all += added
            last = inf if self.last is None else self.last + in_all
            start = max(start, min(start + limit + added, last, dict(self.left).get(section, inf)))
            ends.append(start)
        return ends

    @property
    def total_added(self) -> float:
        return sum(seconds for _, seconds in self.added)

    def excuses(self, at: float) -> float:
        """How late work done then may be: the time added, but not by a later reopening."""
        return self.total_added - sum(seconds for when, seconds in self.reopened if when > at)

    def section(self, now: float) -> int:
        """The section under way, or the last once all have ended."""
        ends = self.ends()
        return next((k for k, end in enumerate(ends) if now < end), len(ends) - 1)

    def admits(self, section: int, now: float) -> bool:
        """Whether work on this section that arrives now is in time."""
        return section <= self.section(now) and now <= self.ends()[section] + GRACE.total_seconds()

    def adding(self, seconds: float, now: float) -> Self:
        """To the section under way at that moment, or the next if the student has since left."""
        section = max([self.section(now), *(left + 1 for left, _ in self.left)])
        return replace(self, added=(*self.added, (section, seconds)))

    def limited(self, limits: tuple[float, ...], now: float) -> Self:
        """A section that has ended stays ended. What it would gain goes to the one under way."""
        if max(1, len(limits)) != max(1, len(self.limits)):
            return self
        if not (current := self.section(now)):
            return replace(self, limits=limits)
        ended = self.limits[:current]
        gain = max(0.0, sum(limits[:current]) - sum(ended))
        return replace(self, limits=(*ended, limits[current] + gain, *limits[current + 1 :]))

    def reopening(self, seconds: float, now: float) -> Self:
        """With at least this long to go in the last section."""
        clock, last = self, len(self.ends()) - 1
        while (short := now + seconds - clock.ends()[-1]) > 0.001:
            clock = replace(clock, added=(*clock.added, (last, short)))
        gained = clock.total_added - self.total_added
        return replace(clock, reopened=(*self.reopened, (now, gained)))

    def leaving(self, now: float) -> Self:
        return replace(self, left=(*self.left, (self.section(now), now)))
