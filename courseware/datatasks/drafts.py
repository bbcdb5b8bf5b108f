"""Starting a draft, changing its settings, and discarding it."""

from itertools import count
from pathlib import PurePosixPath

from django.db import transaction
from django.db.models import QuerySet
from django.utils.text import slugify

from courseware import files, locks
from courseware.assessments import loading
from courseware.courses.models import Course, Enrolment
from courseware.datatasks.models import CHOICES, Draft
from courseware.jobs.models import Priority
from courseware.jobs.queue import enqueue
from courseware.refusal import Refused
from grader.authoring.proposing.choices import Choices, can_be_target, faults, propose

MAX_DRAFTS = 20  # unpublished, in one course


def unpublished(course: Course) -> QuerySet[Draft]:
    return course.task_drafts.filter(task=None)


def slugs_in_use(course: Course) -> set[str]:
    tasks = course.tasks.values_list("slug", flat=True)
    return {*tasks, *course.assessments.values_list("slug", flat=True)}


def _free_slug(course: Course, name: str) -> str:
    stem = slugify(PurePosixPath(name).stem.replace("_", " "))[:60].strip("-") or "task"
    taken = slugs_in_use(course) | set(course.task_drafts.values_list("slug", flat=True))
    slugs = (f"{stem}-{n}" if n > 1 else stem for n in count(1))
    return next(slug for slug in slugs if slug not in taken)


def start(by: Enrolment, name: str, content: bytes) -> Draft:
    name, upload = "".join(filter(str.isprintable, name))[-200:], files.put(content)
    with transaction.atomic():
        course = loading.lock(by.course)
        if unpublished(course).count() >= MAX_DRAFTS:
            raise Refused(f"This course has {MAX_DRAFTS} drafts. Publish or discard one first.")
        draft = course.task_drafts.create(name=name, upload=upload, slug=_free_slug(course, name))
        draft.job = enqueue("profile_table", draft.id, Priority.CONTENT, by.user_id)
        draft.save(update_fields=["job"])
    return draft


def locked(draft: Draft) -> Draft:
    locks.lock(draft)
    held = Draft.objects.filter(id=draft.id, task=None).first()
    if held is None:
        raise Refused("This draft has been published or discarded.")
    return held


@transaction.atomic
def try_out(by: Enrolment, draft: Draft, choices: Choices) -> None:
    """Whatever an earlier trial finds after this is thrown away."""
    draft = locked(draft)
    if found := list(faults(draft.profile, choices)):
        raise Refused(" ".join(found))
    if draft.slug in slugs_in_use(by.course):
        draft.slug = _free_slug(by.course, draft.name)
    draft.trial += 1
    draft.choices_data, draft.outcome_data = CHOICES.dump_python(choices, mode="json"), None
    draft.job = enqueue("try_task", draft.id, Priority.CONTENT, by.user_id, trial=draft.trial)
    draft.save()


def choose_target(by: Enrolment, draft: Draft, position: int) -> None:
    columns = draft.profile.columns
    if position not in range(len(columns)) or not can_be_target(columns[position]):
        raise Refused("Choose a column of numbers or classes that has at least two values.")
    try_out(by, draft, propose(draft.profile, columns[position]))


@transaction.atomic
def discard(draft: Draft) -> None:
    locked(draft).delete()
