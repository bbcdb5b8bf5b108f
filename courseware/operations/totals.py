"""Counts of tables that only grow, without reading them whole each time.

A stored count covers the rows up to an id, and the rest are counted afresh. That id moves only to
one that was noted a minute ago, since a row with a lower id may commit after one with a higher.
"""

from collections import Counter
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Count, Max, QuerySet

from courseware.operations.models import Tally

SETTLES = timedelta(minutes=1)


def _by(rows: QuerySet[Any], field: str) -> Counter[str]:
    return Counter(dict(rows.order_by().values_list(field).annotate(Count("id"))))


def counted(name: str, rows: QuerySet[Any], field: str, now: datetime) -> Counter[str]:
    tally, _ = Tally.objects.get_or_create(name=name)
    counts, done = Counter(tally.counts), tally.counted
    if tally.at is None or now - tally.at > SETTLES:
        counts += _by(rows.filter(id__gt=done, id__lte=tally.noted), field)
        done, last = tally.noted, rows.aggregate(last=Max("id", default=0))["last"]
        unmoved = Tally.objects.filter(name=name, at=tally.at)
        unmoved.update(counts=counts, counted=done, noted=max(done, last), at=now)
    return counts + _by(rows.filter(id__gt=done), field)
