"""How long jobs waited to start, in figures and as a picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from math import ceil
from typing import NamedTuple

from django.db.models import F, QuerySet

from courseware.jobs.models import Job

HOUR = timedelta(hours=1)
STEP = timedelta(minutes=2)
SAMPLE = 4000
CEILINGS = (0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 30, 60, 120, 300, 600, 1800, 3600)  # seconds


class Wait(NamedTuple):
    priority: int
    started: datetime
    seconds: float


@dataclass(frozen=True)
class Spread:
    median: float
    p95: float


def spread(waits: Sequence[Wait]) -> Spread | None:
    """By nearest rank, so each figure is a wait that somebody had."""
    ranked = sorted(wait.seconds for wait in waits)
    if not ranked:
        return None
    return Spread(*(ranked[ceil(len(ranked) * share / 100) - 1] for share in (50, 95)))


def of_last_hour(jobs: QuerySet[Job], now: datetime) -> tuple[int, list[Wait]]:
    """How many ended in it, and their waits: all of them, or an even sample of very many."""
    ended = jobs.filter(finished__gt=now - HOUR)
    count = ended.count()
    if count > SAMPLE:
        ended = ended.alias(rest=F("id") % (ceil(count / SAMPLE) | 1)).filter(rest=0)
    rows = ended.values_list("priority", "created", "started")
    return count, [
        Wait(priority, started, max(0, (started - created).total_seconds()))
        for priority, created, started in rows
        if started
    ]


@dataclass(frozen=True)
class Bar:
    """Positions are in per cent."""

    x: float
    median_y: float
    p95_y: float
    minutes_ago: int
    spread: Spread

    @property
    def median_height(self) -> float:
        return round(100 - self.median_y, 2)

    @property
    def p95_height(self) -> float:
        return round(100 - self.p95_y, 2)


@dataclass(frozen=True)
class Picture:
    bars: list[Bar]
    ceiling: float


def picture(waits: Sequence[Wait], now: datetime) -> Picture | None:
    steps = HOUR // STEP
    grouped: list[list[Wait]] = [[] for _ in range(steps)]
    for wait in waits:
        grouped[min(steps - 1, max(0, (now - wait.started) // STEP))].append(wait)
    found = {back: each for back, group in enumerate(grouped) if (each := spread(group))}
    if not found:
        return None
    longest = max(each.p95 for each in found.values())
    ceiling = next((each for each in CEILINGS if each >= longest), longest)

    def y(seconds: float) -> float:
        return round(100 - max(1.5, 100 * seconds / ceiling), 2)

    bars = [
        Bar(
            round(100 * (steps - 1 - back) / steps + 0.3, 2),
            y(each.median),
            y(each.p95),
            back * STEP // timedelta(minutes=1),
            each,
        )
        for back, each in found.items()
    ]
    return Picture(bars, ceiling)


def in_words(seconds: float | None) -> str:
    if seconds is None:
        return "–"
    if seconds < 0.9995:
        return f"{1000 * max(0, seconds):.0f} ms"
    if seconds < 120:
        return f"{seconds:.2g} s" if seconds < 10 else f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:.0f} h"
