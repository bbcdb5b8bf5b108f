"""No edit may leave an assessment unable to start."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import Q

from courseware.assessments import loading
from courseware.assessments.models import Item
from courseware.assessments.planning import declarations, stock_of
from courseware.assessments.supply import stock_up
from courseware.courses.models import Course
from courseware.refusal import Refused
from grader.authoring.references import unmet


@contextmanager
def changing_content(course: Course) -> Iterator[None]:
    """One transaction under the course's lock, undone if it takes what an assessment needs."""
    with transaction.atomic():
        loading.lock(course)
        items = Item.objects.filter(assessment__course=course)
        topics = {topic for drawn in items.values_list("topics", flat=True) for topic in drawn}
        needed = Q(id__in=items.values("question")) | Q(latest__topic__in=topics)
        before = stock_of(course, needed)
        yield
        after = stock_of(course, needed)
        for spec in declarations(course) if after != before else ():
            if (fault := next(unmet(spec, after), None)) and not any(unmet(spec, before)):
                raise Refused(f"{spec.title} could then not start: {fault[1]}. Change it first.")
        stock_up(course)
