"""The geometry and shades of the analysis pages' pictures. Positions are in per cent."""

from collections.abc import Sequence
from math import ceil
from statistics import fmean
from typing import NamedTuple

from courseware.analysis.findings import ClassFindings, Distribution
from courseware.ui.charts import SHADES


class Bar(NamedTuple):
    low: int
    high: int
    students: int
    middle: float
    x: float
    y: float
    height: float


def bars(spread: Distribution) -> list[Bar]:
    step, drawn = 100 // len(spread.bins), []
    for place, count in enumerate(spread.bins):
        low, height = place * step, round(86 * count / max(spread.bins), 2)
        top = round(100 - height, 2)
        drawn.append(Bar(low, low + step, count, low + step / 2, low + 0.5, top, height))
    return drawn


class Heading(NamedTuple):
    title: str
    unit: str  # the slug to open, or nothing for a topic
    topics: list[int]  # places in the findings


def headings(found: ClassFindings, unit: str) -> list[Heading]:
    """The topics of the unit, or if it has none, the units."""
    placed = list(enumerate(found.topics))
    if topics := [Heading(t.title, "", [place]) for place, t in placed if t.unit == unit]:
        return topics
    units: dict[str, Heading] = {}
    for place, topic in placed:
        units.setdefault(topic.unit, Heading(topic.unit_title, topic.unit, [])).topics.append(place)
    return list(units.values())


def heat(levels: Sequence[float | None], columns: Sequence[Heading]) -> list[tuple[str, str]]:
    """Each cell's text and shade: the mean over the column's topics that were tried."""
    cells = []
    for column in columns:
        tried = [
            level for place in column.topics if levels and (level := levels[place]) is not None
        ]
        mean = round(fmean(tried)) if tried else None
        cells.append(("–", "") if mean is None else (str(mean), f"hit-{ceil(SHADES * mean / 100)}"))
    return cells
