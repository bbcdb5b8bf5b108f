"""Graded work that uses the bundled course, whose keys anybody can read in Heldout's source."""

import tomllib
from dataclasses import dataclass
from functools import cache

from django.db.models import Q

from courseware.assessments.loading import BUNDLED
from courseware.assessments.models import Assessment, Purpose
from grader.authoring.references import POOLS


@dataclass(frozen=True)
class Exposure:
    fixed: list[str]  # slugs: their keys are public
    generators: list[str]  # their method is public, though not a student's numbers
    tasks: list[str]  # their reference solutions are public

    def __bool__(self) -> bool:
        return bool(self.fixed or self.generators or self.tasks)


@cache
def _bundled() -> tuple[set[str], set[str], set[str]]:
    """Prompts of fixed questions, and slugs of generators and tasks."""
    prompts = {
        question["prompt"].strip()
        for file in BUNDLED.glob("units/*/questions/*.toml")
        for question in tomllib.loads(file.read_text(encoding="utf-8"))["question"]
    }
    generators = {file.stem.replace("_", "-") for file in BUNDLED.glob("units/*/questions/*.py")}
    return prompts, generators, {file.parent.name for file in BUNDLED.glob("tasks/*/reference.py")}


def exposure(work: Assessment) -> Exposure:
    """A fixed question counts while it still asks the same, whatever else was edited."""
    if work.purpose == Purpose.PRACTICE:
        return Exposure([], [], [])
    prompts, generators, tasks = _bundled()
    named = Q(id__in=[item.question_id for item in work.question_items if item.question_id])
    drawn = Q(latest__topic__in={topic for item in work.question_items for topic in item.topics})
    used = work.course.questions.filter(named | drawn, latest__use__in=POOLS[work.purpose])
    contents = used.order_by("id").values_list("slug", "latest__content").iterator(100)
    rows = [(slug, content.get("prompt")) for slug, content in contents]
    return Exposure(
        [slug for slug, prompt in rows if str(prompt) in prompts],
        [slug for slug, prompt in rows if prompt is None and slug in generators],
        [item.task.slug for item in work.task_items if item.task and item.task.slug in tasks],
    )
