"""Regrading: each proposal opens a preview, which is then applied or discarded."""

from datetime import datetime
from typing import Any, Literal

from django.http import HttpRequest, QueryDict
from django.shortcuts import get_object_or_404
from ninja import Query
from pydantic import Field

from courseware.api.errors import require_valid, unusable
from courseware.api.questions import Typed, raw_of
from courseware.api.routing import call
from courseware.api.shapes import Id, Page, Paging, Points, Progress, Reply, Sent, Slug, one_of
from courseware.assessments.models import Assessment
from courseware.attempts.saving import check_size
from courseware.bank.models import Question, Task
from courseware.courses.access import instructor
from courseware.courses.models import Enrolment
from courseware.refusal import Refused
from courseware.regrading import dealt, deciding, describing, effects, models, proposing, task_files
from courseware.teach.forms.regrading import MAX_CODE, TaskChangeForm
from courseware.teach.views import assessments
from courseware.teach.views.regrades import listed
from grader import questions
from grader.questions import contract

QUESTIONS = "/assessments/{slug:slug}/questions"
SEED = 0  # under which a wording is shown, and its new key is read


class Wording(Reply):
    id: int
    parts: list[contract.Section]
    key: dict[str, str] = Field(description="An answer that earns full marks.")


class DealtQuestion(Reply):
    slug: str


class ListedRegrade(Reply):
    id: int
    title: str
    state: str = one_of(models.Regrade.State)
    why: str
    created: datetime
    applied: datetime | None


class Move(Reply):
    student: str = Field(description="Their username.")
    assessment: str
    before: Points
    after: Points


class Regrade(ListedRegrade):
    busy: bool = Field(description="A job is at work on it. Read it again until this is false.")
    job: Progress | None
    notice: str = Field(description="Why it failed, or came back for another look.")
    edition: int = Field(description="Names this preview.")
    description: describing.Description | None
    tally: dict[str, int]
    moves: Page[Move] = Field(description="The marks that change.")


class QuestionChange(Sent):
    action: Literal["drop", "latest", "correct", "accept"] = Field(
        description="Drop it, use its latest version, correct its key, or accept another answer."
    )
    answer: Typed = {}
    wording: Id | None = Field(None, description="Needed if it was put in more than one way.")
    explanation: str = Field("", max_length=100_000, description="A new one, if you wish.")


class TaskChange(Sent):
    """With none of these, it grades by the version that a load or an edit left waiting."""

    metric: str | None = Field(None, max_length=40, description="To decide the mark.")
    positive: str | None = Field(None, max_length=200, description="The positive class.")
    zero: float | None = Field(None, description="The score that earns nothing.")
    full: float | None = Field(None, description="The score that earns full marks.")
    reference: str | None = Field(None, max_length=MAX_CODE, description="The solution's code.")


class Approval(Sent):
    edition: int = Field(ge=0, le=2**31, description="Of the preview that you read.")
    why: str = Field(max_length=deciding.MAX_REASON, description="For the audit trail.")


def _find(me: Enrolment, regrade_id: int) -> models.Regrade:
    return get_object_or_404(me.course.regrades.select_related("job"), id=regrade_id)


def _regrade(found: models.Regrade, paging: Paging) -> Regrade:
    busy = found.is_busy or (found.job is not None and found.job.finished is None)
    ready = not busy and found.effect and found.state != models.Regrade.State.FAILED
    effect = effects.stored(found) if ready else effects.Effect()
    moves, rest = paging.cut(effect.moves)
    people = found.course.enrolments.filter(id__in=[move.student for move in moves])
    names = dict(people.values_list("id", "user__username"))
    slugs = dict(found.course.assessments.values_list("id", "slug"))
    items = [Move.of(m, student=names[m.student], assessment=slugs[m.assessment]) for m in moves]
    return Regrade.of(
        found,
        busy=busy,
        description=describing.describe(found) if ready else None,
        tally=effect.tally,
        moves=Page[Move](items=items, **rest),
    )


def _question(me: Enrolment, slug: str, question: str) -> tuple[Assessment, Question]:
    return assessments.find(me, slug), get_object_or_404(me.course.questions, slug=question)


@call(f"GET {QUESTIONS}", instructor)
def list_dealt_questions(
    request: HttpRequest, me: Enrolment, slug: Slug, paging: Query[Paging]
) -> Page[DealtQuestion]:
    """Those that an assessment has dealt, or may deal."""
    found = dealt.questions_of(assessments.find(me, slug)).order_by("id")
    return paging.of(found, DealtQuestion, DealtQuestion.of)


@call(f"GET {QUESTIONS}/{{slug:question}}/wordings", instructor)
def list_wordings(
    request: HttpRequest, me: Enrolment, slug: Slug, question: Slug, paging: Query[Paging]
) -> Page[Wording]:
    """The ways in which a fixed question was put, with the fields that a new key must fill."""

    def wording(base: Any) -> Wording:
        parts, key = questions.form(base.parsed, SEED), questions.solution(base.parsed, SEED).raw
        return Wording.of(base, parts=parts, key=key)

    return paging.of(dealt.wordings(*_question(me, slug, question)), Wording, wording)


def _new_key(
    me: Enrolment, work: Assessment, asked: Question, new: QuestionChange
) -> models.Regrade:
    bases = [base for base in dealt.wordings(work, asked) if new.wording in (None, base.id)]
    if len(bases) != 1:
        raise Refused("Name one of its wordings. A generated question has none, nor a single key.")
    raw = raw_of(new.answer, bases[0].parsed, SEED)
    check_size(raw)
    also = new.action == "accept"
    return proposing.new_key(me, work, bases[0], SEED, raw, also=also, explanation=new.explanation)


@call(f"POST {QUESTIONS}/{{slug:question}}/regrades", instructor, status=202)
def regrade_question(
    request: HttpRequest, me: Enrolment, slug: Slug, question: Slug, body: QuestionChange
) -> Regrade:
    """Preview a change to how one question of an assessment is marked."""
    work, asked = _question(me, slug, question)
    if body.action in ("correct", "accept"):
        return _regrade(_new_key(me, work, asked, body), Paging())
    propose = proposing.drop if body.action == "drop" else proposing.latest_version
    return _regrade(propose(me, work, asked), Paging())


def _changed_sources(task: Task, changes: dict[str, Any]) -> dict[str, str]:
    """The page's form, as it would come back with these fields changed."""
    if (base := task_files.starting_point(task)) is None:
        raise Refused("The task is not ready yet, so there is nothing to regrade.")
    blank, posted = TaskChangeForm(None, None, base), QueryDict(mutable=True)
    if unknown := changes.keys() - blank.fields.keys():
        raise unusable([f"{name}: this kind of task has none." for name in sorted(unknown)])
    posted.update({k: str(v) for k, v in (dict(blank.initial) | changes).items() if v is not None})
    require_valid(form := TaskChangeForm(posted, None, base))
    return form.sources()


@call("POST /tasks/{slug:slug}/regrades", instructor, status=202)
def regrade_task(request: HttpRequest, me: Enrolment, slug: Slug, body: TaskChange) -> Regrade:
    """Preview a change to how a task is graded. For new data, load the course first."""
    task = get_object_or_404(me.course.tasks.select_related("latest", "current"), slug=slug)
    if changes := body.model_dump(exclude_unset=True):
        return _regrade(proposing.changed_task(me, task, _changed_sources(task, changes)), Paging())
    return _regrade(proposing.waiting_version(me, task), Paging())


@call("GET /regrades", instructor)
def list_regrades(
    request: HttpRequest, me: Enrolment, paging: Query[Paging]
) -> Page[ListedRegrade]:
    """The newest first."""
    return paging.of(listed(me.course.regrades.all()), ListedRegrade, ListedRegrade.of)


@call("GET /regrades/{int:regrade_id}", instructor)
def read_regrade(
    request: HttpRequest, me: Enrolment, regrade_id: Id, paging: Query[Paging]
) -> Regrade:
    """Its progress, or whose marks it changes."""
    return _regrade(_find(me, regrade_id), paging)


@call("POST /regrades/{int:regrade_id}/apply", instructor, status=202)
def apply_regrade(request: HttpRequest, me: Enrolment, regrade_id: Id, body: Approval) -> Regrade:
    """Every mark changes together, as previewed."""
    deciding.apply(me, _find(me, regrade_id), body.edition, body.why)
    return _regrade(_find(me, regrade_id), Paging())


@call("POST /regrades/{int:regrade_id}/refresh", instructor, status=202)
def refresh_regrade(request: HttpRequest, me: Enrolment, regrade_id: Id) -> Regrade:
    """Work its preview out again, or take up one that failed."""
    deciding.refresh(_find(me, regrade_id))
    return _regrade(_find(me, regrade_id), Paging())


@call("POST /regrades/{int:regrade_id}/discard", instructor)
def discard_regrade(request: HttpRequest, me: Enrolment, regrade_id: Id) -> Regrade:
    """Give up one that is not applied."""
    deciding.discard(_find(me, regrade_id))
    return _regrade(_find(me, regrade_id), Paging())


@call("POST /regrades/{int:regrade_id}/undo", instructor, status=202)
def undo_regrade(request: HttpRequest, me: Enrolment, regrade_id: Id) -> Regrade:
    """Preview its undoing, which is a new regrade that you then apply."""
    return _regrade(proposing.undo(me, _find(me, regrade_id)), Paging())
