"""A project's criteria. Marks are kept under a criterion's words, since its row may be replaced."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

from courseware.assessments.models import Assessment, Item


@dataclass(frozen=True)
class Criterion:
    key: str
    text: str
    points: Fraction
    individual: bool


def criteria_of(assessment: Assessment) -> list[Criterion]:
    found, seen = [], Counter[tuple[str, bool]]()
    for item in Item.objects.filter(assessment=assessment).exclude(criterion=""):
        seen[item.criterion, item.individual] += 1
        whose = "each" if item.individual else "team"
        key = f"{whose}:{seen[item.criterion, item.individual]}:{item.criterion}"
        found.append(Criterion(key, item.criterion, Fraction(item.points), item.individual))
    return found
