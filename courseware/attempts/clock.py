"""An attempt's own clock. Pure rules, in seconds since the epoch.

Sections run one after another. Each ends at the earliest of its time limit, the assessment's last
moment, and the student's leaving it. Time that staff add moves both of the first two.
"""

from dataclasses import asdict, dataclass, replace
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

    @classmethod
    def load(cls, data: dict[str, Any]) -> Self:
        added, left = (tuple((k, t) for k, t in data[name]) for name in ("added", "left"))
        return cls(data["started"], tuple(data["limits"]), data["last"], added, left)

    def dump(self) -> dict[str, Any]:
        return asdict(self)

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

    def section(self, now: float) -> int:
        """The section under way, or the last once all have ended."""
        ends = self.ends()
        return next((k for k, end in enumerate(ends) if now < end), len(ends) - 1)

    def admits(self, section: int, now: float) -> bool:
        """Whether work on this section that arrives now is in time."""
        return section <= self.section(now) and now <= self.ends()[section] + GRACE.total_seconds()

    def adding(self, seconds: float, now: float) -> Self:
        return replace(self, added=(*self.added, (self.section(now), seconds)))

    def leaving(self, now: float) -> Self:
        return replace(self, left=(*self.left, (self.section(now), now)))
