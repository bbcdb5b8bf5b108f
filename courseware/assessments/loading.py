"""Loading a course folder into a course, and reading a course back out.

`plan` says what would change and writes nothing. `apply` stages new versions in small
transactions, which students can't see, and then makes everything live in one. Nothing is deleted:
what the folder no longer holds is retired, so attempts keep the versions they were dealt.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path

from django.db import transaction
from django.db.models import F
from pydantic import ValidationError

from courseware.assessments import declaring
from courseware.assessments.supply import stock_up
from courseware.bank import versions
from courseware.bank.models import QuestionVersion, TaskVersion
from courseware.courses.models import AuditEntry, Course, Unit
from courseware.refusal import Refused
from grader.authoring import assessment as declared
from grader.authoring import course as authored

BUNDLED = Path(__file__).parents[1] / "lectures"
BATCH = 100

Transaction = Callable[[], AbstractContextManager[object]]


@dataclass
class Plan:
    folder: authored.Course
    changes: list[str] = field(default_factory=list)
    units: list[authored.Unit] = field(default_factory=list)
    questions: list[authored.Question] = field(default_factory=list)
    tasks: list[authored.TaskFolder] = field(default_factory=list)
    retired: dict[str, set[str]] = field(default_factory=dict)

    def compare(self, sort: str, old: dict[str, object], new: dict[str, object]) -> set[str]:
        """Note what differs, by slug, and return the slugs to write."""
        written = [slug for slug, content in new.items() if old.get(slug) != content]
        self.changes += [f"{'Change' if s in old else 'Add'} {sort} {s}" for s in written]
        self.retired[sort] = old.keys() - new.keys()
        self.changes += [f"Retire {sort} {slug}" for slug in sorted(self.retired[sort])]
        return set(written)


def _units(course: Course) -> tuple[authored.Unit, ...]:
    return tuple(
        authored.Unit(row.slug, row.number, row.title, row.note, dict(row.topics), row.images)
        for row in course.units.filter(retired=False)
    )


def _outcomes(
    course: Course, folder: authored.Course
) -> list[tuple[declared.Assessment, declared.Assessment, list[str]]]:
    """For each assessment: as the folder has it, as it will be stored, and the difference."""
    rows = {row.slug: row for row in course.assessments.select_related("unit")}
    outcomes = []
    for spec in folder.assessments:
        if spec.slug not in rows:
            outcomes.append((spec, spec, [f"Add assessment {spec.slug}"]))
            continue
        try:
            outcome, changed, kept = declaring.merged(rows[spec.slug], spec)
        except ValidationError as error:
            clash = error.errors()[0]["msg"]
            raise Refused(
                f"Assessment {spec.slug} clashes with its settings here: {clash}"
            ) from error
        notes = [f"Change assessment {spec.slug}: {key}" for key in changed]
        notes += [f"Keep assessment {spec.slug}: {key} was set in the browser" for key in kept]
        outcomes.append((spec, outcome, notes))
    return outcomes


def plan(course: Course, folder: authored.Course) -> Plan:
    found = Plan(folder)
    units = found.compare(
        "unit", {u.slug: u for u in _units(course)}, {u.slug: u for u in folder.units}
    )
    questions = found.compare(
        "question",
        dict(course.questions.exclude(latest=None).values_list("slug", "latest__digest")),
        {question.slug: versions.question_digest(question) for question in folder.questions},
    )
    tasks = found.compare(
        "task",
        dict(course.tasks.exclude(latest=None).values_list("slug", "latest__sources")),
        {task.slug: versions.task_sources(task) for task in folder.tasks},
    )
    found.units = [unit for unit in folder.units if unit.slug in units]
    found.questions = [question for question in folder.questions if question.slug in questions]
    found.tasks = [task for task in folder.tasks if task.slug in tasks]
    found.changes += [note for *_, notes in _outcomes(course, folder) for note in notes]
    if folder.scheme not in (course.scheme_loaded, course.scheme):
        untouched = course.scheme == course.scheme_loaded
        found.changes.append(
            "Change the marking scheme"
            if untouched
            else "Keep the marking scheme set in the browser"
        )
    live = course.assessments.filter(published=True).exclude(loaded={})
    gone = live.exclude(slug__in=[spec.slug for spec in folder.assessments])
    found.retired["assessment"] = set(gone.values_list("slug", flat=True))
    found.changes += [f"Hide assessment {slug}" for slug in sorted(found.retired["assessment"])]
    return found


def _switch(course: Course, found: Plan, staged: list[int]) -> None:
    for unit in found.units:
        fields = {"number": unit.number, "title": unit.title, "note": unit.note, "retired": False}
        fields |= {"images": dict(unit.images), "topics": list(unit.topics.items())}
        Unit.objects.update_or_create(course=course, slug=unit.slug, defaults=fields)
    versions.switch_questions(staged)
    for task in found.tasks:
        versions.switch_task(course, task)
    for spec, outcome, notes in _outcomes(course, found.folder):
        if notes:
            declaring.store(course, outcome, loaded=spec.model_dump(mode="json"))
    course.units.filter(slug__in=found.retired["unit"]).update(retired=True)
    course.questions.filter(slug__in=found.retired["question"]).update(latest=None, current=None)
    course.tasks.filter(slug__in=found.retired["task"]).update(latest=None)
    course.assessments.filter(slug__in=found.retired["assessment"]).update(published=False)
    Course.objects.filter(id=course.id, description="").update(description=found.folder.description)
    row, scheme = Course.objects.filter(id=course.id), dict(found.folder.scheme)
    row.filter(scheme=F("scheme_loaded")).update(scheme=scheme)
    row.update(scheme_loaded=scheme)
    course.refresh_from_db()
    stock_up(course)
    AuditEntry.objects.create(course=course, what=f"Loaded a folder: {len(found.changes)} changes")


def apply(
    course: Course,
    found: Plan,
    trusted: bool = False,
    batch: Transaction = transaction.atomic,
    switch: Transaction = transaction.atomic,
) -> None:
    for task in found.tasks:
        versions.store_task_files(task)
    staged: list[int] = []
    for start in range(0, len(found.questions), BATCH):
        with batch():
            staged += versions.stage_questions(
                course, found.questions[start : start + BATCH], trusted
            )
    with switch():
        _switch(course, found, staged)


def authored_course(course: Course) -> authored.Course:
    """The course as it stands, ready to be written as a folder."""
    questions = QuestionVersion.objects.filter(id__in=course.questions.values("latest"))
    tasks = TaskVersion.objects.filter(id__in=course.tasks.values("latest"))
    gone = course.assessments.filter(items__question__isnull=False, items__question__latest=None)
    gone |= course.assessments.filter(items__task__isnull=False, items__task__latest=None)
    assessments = course.assessments.exclude(id__in=gone.values("id")).order_by("slug")
    return authored.Course(
        title=course.title,
        description=course.description,
        scheme=course.scheme,
        units=_units(course),
        questions=tuple(
            map(
                versions.authored_question,
                questions.select_related("question").order_by("question"),
            )
        ),
        tasks=tuple(
            map(versions.authored_task, tasks.select_related("task").order_by("task__slug"))
        ),
        assessments=tuple(map(declaring.declaration, assessments)),
    )
