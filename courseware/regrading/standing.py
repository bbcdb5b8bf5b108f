"""Which regrades stand, and whether one that is proposed still fits what it was made for."""

from django.db.models import QuerySet

from courseware.assessments.models import Assessment
from courseware.bank.models import Question, Task
from courseware.refusal import Refused
from courseware.regrading.models import Regrade

START_AGAIN = "Nothing was changed. Start again from how it stands now."


class Behind(Exception):
    """More work has arrived than a switch can take in. Catch up, then try again."""


def applied_to_subject(regrade: Regrade) -> QuerySet[Regrade]:
    """Every regrade that ever took effect on the same question of the assessment, or task."""
    return Regrade.objects.filter(
        course=regrade.course_id,
        assessment=regrade.assessment_id,
        question=regrade.question_id,
        task=regrade.task_id,
        applied__isnull=False,
    )


def in_force(regrades: QuerySet[Regrade]) -> QuerySet[Regrade]:
    return regrades.filter(state=Regrade.State.APPLIED, undoes=None)


def dropped_from(assessment: Assessment) -> set[int]:
    drops = in_force(assessment.regrades.filter(action=Regrade.Action.DROP))
    return set(drops.values_list("question", flat=True))


def undo_obstacle(regrade: Regrade) -> str:
    """Regrades build on each other, so they are undone last first. A drop stands apart."""
    if regrade.state != Regrade.State.APPLIED or regrade.undoes_id:
        return "Only a regrade that is in force can be undone."
    later = in_force(applied_to_subject(regrade)).filter(basis__gt=regrade.basis)
    if regrade.action != Regrade.Action.DROP and later.exclude(action=Regrade.Action.DROP).exists():
        return "A later regrade builds on this one. Undo that one first."
    return ""


def require_fresh(regrade: Regrade) -> None:
    if applied_to_subject(regrade).count() != regrade.basis:
        raise Refused(f"Another regrade of it was applied in the meantime. {START_AGAIN}")
    if regrade.task_id:
        versions = {"current": regrade.task_current_id, "latest": regrade.task_latest_id}
        if not Task.objects.filter(id=regrade.task_id, **versions).exists():
            raise Refused(f"The task was changed in the meantime. {START_AGAIN}")
    elif regrade.action != Regrade.Action.DROP:
        same = Question.objects.filter(latest=regrade.question_latest_id)
        if not same.filter(id=regrade.question_id or 0).exists():
            raise Refused(f"The question was edited in the meantime. {START_AGAIN}")
