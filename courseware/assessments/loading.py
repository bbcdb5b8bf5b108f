"""Loading a course folder into a course, and reading a course back out.

`plan` says what would change and writes nothing. `apply` stages new versions in small
transactions, which students can't see, and then makes everything live in one. Nothing is deleted:
what the folder no longer holds is retired, so attempts keep the versions they were dealt.
"""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from django.db import transaction
from django.db.models import F

from courseware.assessments import declaring
from courseware.assessments.planning import Plan, declarations, held, live_units, plan
from courseware.assessments.supply import stock_up
from courseware.assessments.worth import started
from courseware.bank import versions
from courseware.bank.models import LastLoad, QuestionVersion, TaskVersion
from courseware.courses.models import AuditEntry, Course, Unit
from courseware.locks import lock_all
from courseware.refusal import Refused
from grader.authoring import course as authored
from grader.authoring.references import Stock, unmet

__all__ = ["BUNDLED", "Plan", "apply", "authored_course", "lock", "plan", "stage", "store_unit"]

BUNDLED = Path(__file__).parents[1] / "lectures"
BATCH = 50

Transaction = Callable[[], AbstractContextManager[object]]
Batch = Callable[[float], AbstractContextManager[object]]  # is told the share that is done


def lock(course: Course) -> Course:
    """Changes to a course's content take turns. Call it first in their transaction."""
    return Course.objects.select_for_update(no_key=True).get(id=course.id)


def store_unit(course: Course, unit: authored.Unit) -> None:
    fields = {"number": unit.number, "title": unit.title, "note": unit.note, "retired": False}
    fields |= {"images": dict(unit.images), "topics": list(unit.topics.items())}
    Unit.objects.update_or_create(course=course, slug=unit.slug, defaults=fields)


def _switch(course: Course, found: Plan, staged: list[int]) -> None:
    locked = lock(course)
    for rows in (course.questions, course.tasks, course.assessments):
        lock_all(rows.all())
    if versions.digest_of(held(locked)) != found.found:
        raise Refused("Somebody changed the course meanwhile, so nothing was loaded. Try again.")
    for unit in found.units:
        store_unit(course, unit)
    versions.switch_questions(staged)
    for task in found.tasks:
        versions.switch_task(course, task)
    specs = {spec.slug: spec for spec in found.folder.assessments}
    for outcome in found.assessments:
        declaring.write(course, outcome, loaded=specs[outcome.slug].model_dump(mode="json"))
    course.units.filter(slug__in=found.retired["unit"]).update(retired=True)
    course.questions.filter(slug__in=found.retired["question"]).update(latest=None, current=None)
    course.tasks.filter(slug__in=found.retired["task"]).update(latest=None)
    for hidden in course.assessments.filter(slug__in=found.retired["assessment"]):
        if started(hidden):
            raise Refused(f"A student has just started {hidden}, so nothing was loaded. Try again.")
        hidden.published = hidden.loaded["published"] = False  # a folder can then bring it back
        hidden.save(update_fields=["published", "loaded"])
    LastLoad.objects.update_or_create(course=course, defaults={"digests": found.digests})
    Course.objects.filter(id=course.id, description="").update(description=found.folder.description)
    row, scheme = Course.objects.filter(id=course.id), dict(found.folder.scheme)
    row.filter(scheme=F("scheme_loaded")).update(scheme=scheme)
    row.update(scheme_loaded=scheme)
    course.refresh_from_db()
    stock_up(course)
    AuditEntry.objects.create(course=course, what=f"Loaded a folder: {len(found.changes)} changes")


def stage(
    course: Course, questions: Sequence[authored.Question], batch: Batch, **origin: bool
) -> list[int]:
    staged: list[int] = []
    for start in range(0, len(questions), BATCH):
        with batch(start / len(questions)):
            staged += versions.stage_questions(course, questions[start : start + BATCH], **origin)
    return staged


def apply(
    course: Course,
    found: Plan,
    trusted: bool = False,
    batch: Batch = lambda done: transaction.atomic(),
    switch: Transaction = transaction.atomic,
) -> None:
    for task in found.tasks:
        versions.store_task_files(task)
    staged = stage(course, found.questions, batch, trusted=trusted)
    with switch():
        _switch(course, found, staged)


def authored_course(course: Course) -> authored.Course:
    """The course as it stands, less assessments whose content has been retired."""
    latest = QuestionVersion.objects.filter(id__in=course.questions.values("latest"))
    latest = latest.select_related("question").order_by("question")
    questions = {each.slug: each for each in map(versions.authored_question, latest)}
    stored = TaskVersion.objects.filter(id__in=course.tasks.values("latest")).select_related("task")
    tasks = {each.slug: each for each in map(versions.authored_task, stored.order_by("task__slug"))}
    units = live_units(course)
    stock = Stock(units, {t for unit in units.values() for t in unit.topics}, tasks, questions)
    whole = (spec for spec in declarations(course) if spec.published or not any(unmet(spec, stock)))
    return authored.Course(
        title=course.title,
        description=course.description,
        scheme=course.scheme,
        units=tuple(units.values()),
        questions=tuple(questions.values()),
        tasks=tuple(tasks.values()),
        assessments=tuple(sorted(whole, key=lambda spec: spec.slug)),
        stored=True,
    )
