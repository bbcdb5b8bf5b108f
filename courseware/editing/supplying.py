"""No edit may leave an assessment unable to start."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from courseware.assessments import loading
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
        before = stock_of(course)
        yield
        after = stock_of(course)
        for spec in declarations(course) if after != before else ():
            if (fault := next(unmet(spec, after), None)) and not any(unmet(spec, before)):
                raise Refused(f"{spec.title} could then not start: {fault[1]}. Change it first.")
        stock_up(course)
