"""Proposing a regrade. Each function opens a preview, and changes no mark."""

from django.db import transaction

from courseware import locks
from courseware.assessments.models import Assessment
from courseware.bank.models import Question, Task, TaskVersion, Variant
from courseware.courses.models import Enrolment
from courseware.jobs.models import Priority
from courseware.jobs.queue import enqueue_once
from courseware.refusal import Refused
from courseware.regrading import keys, standing
from courseware.regrading.deciding import open_preview
from courseware.regrading.models import Regrade
from grader import questions
from grader.questions.contract import Raw


def _of_question(
    by: Enrolment, assessment: Assessment, question: Question, action: Regrade.Action, verb: str
) -> Regrade:
    return Regrade(
        course=by.course,
        by=by,
        action=action,
        title=f"{verb} {question} in {assessment}",
        assessment=assessment,
        question=question,
        question_latest_id=question.latest_id,
    )


def new_key(
    by: Enrolment,
    assessment: Assessment,
    base: Variant,
    seed: int,
    raw: Raw,
    *,
    also: bool = False,
    explanation: str = "",
) -> Regrade:
    """Make `raw`, an answer to `base` under `seed`, its key, or with `also` a second one."""
    verb = "Accept another answer to" if also else "Correct the key of"
    regrade = _of_question(by, assessment, base.version.question, Regrade.Action.KEY, verb)
    regrade.base = base
    regrade.corrected = questions.dump(keys.rekeyed(base, seed, raw, also, explanation))
    return open_preview(regrade)


def drop(by: Enrolment, assessment: Assessment, question: Question) -> Regrade:
    with transaction.atomic():
        locks.lock(by.course)
        if question.id in standing.dropped_from(assessment):
            raise Refused("It is dropped already. Undo that regrade to bring it back.")
        return open_preview(_of_question(by, assessment, question, Regrade.Action.DROP, "Drop"))


def latest_version(by: Enrolment, assessment: Assessment, question: Question) -> Regrade:
    if question.latest is None:
        raise Refused("The question has been retired, so it has no latest version.")
    if question.latest_id != question.current_id:
        advice = question.latest.error or "Try again in a few seconds."
        raise Refused(f"Its latest version has no variants yet. {advice}")
    verb = "Use the latest version of"
    return open_preview(_of_question(by, assessment, question, Regrade.Action.LATEST, verb))


def _of_task(by: Enrolment, task: Task, target: TaskVersion, title: str) -> Regrade:
    if task.current_id is None:
        raise Refused("The task has no version in use yet, so there is nothing to regrade.")
    return Regrade(
        course=by.course,
        by=by,
        action=Regrade.Action.TASK,
        title=title,
        task=task,
        task_current_id=task.current_id,
        task_latest_id=task.latest_id,
        target=target,
    )


def waiting_version(by: Enrolment, task: Task) -> Regrade:
    """Grade by the version that an edit or a folder load left waiting."""
    if task.latest is None or task.latest_id == task.current_id:
        raise Refused("No newer version of the task is waiting.")
    return open_preview(_of_task(by, task, task.latest, f"Use the newer version of {task}"))


@transaction.atomic
def changed_task(by: Enrolment, task: Task, sources: dict[str, str]) -> Regrade:
    """Grade by these stored files. They become the task's own only if the regrade is applied."""
    locks.lock(by.course)
    target = TaskVersion.objects.create(task=task, sources=sources)
    enqueue_once("prepare", [target.id], Priority.CONTENT)
    return open_preview(_of_task(by, task, target, f"Change how {task} is graded"))


@transaction.atomic
def undo(by: Enrolment, regrade: Regrade) -> Regrade:
    locks.lock(by.course)
    done = Regrade.objects.get(id=regrade.id)
    if obstacle := standing.undo_obstacle(done):
        raise Refused(obstacle)
    if done.task and done.task_current:
        undoing = _of_task(by, done.task, done.task_current, "")
    else:
        assert done.assessment
        assert done.question
        undoing = _of_question(by, done.assessment, done.question, Regrade.Action(done.action), "")
    undoing.title, undoing.undoes = f"Undo: {done}", done
    return open_preview(undoing)
