"""Turning a tried draft into an ordinary task, in an assessment of its own."""

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal

from django.db import transaction
from pydantic import ValidationError

from courseware import files, locks
from courseware.assessments import declaring
from courseware.assessments.models import Assessment
from courseware.bank import versions
from courseware.courses import audit
from courseware.courses.models import Enrolment
from courseware.datatasks import drafts
from courseware.datatasks.models import Draft
from courseware.refusal import Refused
from grader.authoring import assessment as declared
from grader.authoring.proposing.folders import folder
from grader.questions.faults import faults_of

CHANGED = "The settings changed after this page was drawn. Check the new trial, then publish."


@dataclass(frozen=True)
class Edition:
    """What the instructor adds to the trial that they saw."""

    trial: int
    title: str
    prompt: str
    points: Decimal = Decimal(10)
    closes: datetime | None = None
    leaderboard: bool = False
    visible: bool = True


def _assessment(slug: str, edition: Edition) -> declared.Assessment:
    try:
        return declared.Assessment(
            slug=slug,
            title=edition.title,
            published=edition.visible,
            closes=edition.closes,
            leaderboard="aliases" if edition.leaderboard else "off",
            items=(declared.Item(task=slug, points=edition.points),),
        )
    except ValidationError as error:
        raise Refused(f"{faults_of(error)[0].message.capitalize()}.") from error


def publish(by: Enrolment, draft: Draft, edition: Edition) -> Assessment:
    if draft.trial != edition.trial:
        raise Refused(CHANGED)
    if not (draft.outcome and draft.outcome.can_publish):
        raise Refused("It can be published once a trial of its settings has passed the audit.")
    texts = draft.outcome.texts | {"prompt.md": edition.prompt.replace("\r\n", "\n") + "\n"}
    made = folder(draft.slug, edition.title, draft.choices, files.get(draft.data), texts)
    versions.store_task_files(made)
    spec = _assessment(draft.slug, edition)
    with transaction.atomic():
        locks.lock(by.course)
        held = drafts.locked(draft)
        if held.trial != edition.trial:
            raise Refused(CHANGED)
        if draft.slug in drafts.slugs_in_use(by.course):
            raise Refused(f"Other work has taken the name {draft.slug}. Try the settings again.")
        held.task = versions.switch_task(by.course, made).task
        held.save(update_fields=["task"])
        audit.record(by, f"Made the task {edition.title} from {draft.name}")
        return declaring.store(by.course, spec)
