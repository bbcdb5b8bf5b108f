"""Assessments with the same task share its public rows, so all have the Ladder or none has."""

from collections.abc import Iterable, Sequence

from courseware.refusal import Refused
from grader.authoring.assessment import Assessment


def _tasks(specs: Iterable[Assessment]) -> set[str]:
    return {item.task for spec in specs for item in spec.items if item.task}


def linked(spec: Assessment, specs: Sequence[Assessment]) -> list[Assessment]:
    """The others that share a task with it, or with one of those. Pure."""
    found: list[Assessment] = []
    while True:
        tasks = _tasks([spec, *found])
        wider = [each for each in specs if each.slug != spec.slug and _tasks([each]) & tasks]
        if len(wider) == len(found):
            return found
        found = wider


def require_one_ladder(spec: Assessment, specs: Sequence[Assessment]) -> None:
    if other := next((each for each in linked(spec, specs) if each.ladder != spec.ladder), None):
        on, off = (spec, other) if spec.ladder else (other, spec)
        raise Refused(
            f"{off.title} would show the scores that the Ladder keeps back in {on.title}. "
            "Assessments that share a task must all have the Ladder, or none."
        )
