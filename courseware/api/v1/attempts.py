"""Sitting an attempt, and looking back at it."""

from datetime import datetime
from typing import Annotated

from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.utils import timezone
from ninja import Body, Query
from pydantic import Field

from courseware.api.errors import Failure
from courseware.api.questions import Question, Typed, question_of, raw_of
from courseware.api.routing import call
from courseware.api.shapes import Id, Mark, Page, Paging, Reply, Sent, Slug, mark_of, one_of
from courseware.arrival import arrival
from courseware.assessments.listing import published
from courseware.assessments.models import Purpose
from courseware.attempts import ending, models, saving, starting
from courseware.attempts.models import Answer, Slot
from courseware.courses.access import member
from courseware.courses.models import Enrolment
from courseware.portal import attempt_facts
from courseware.ui.questions import slot_blocks

Position = Annotated[int, Field(ge=1, le=32_767)]


class Attempt(Reply):
    id: int
    assessment: str
    number: int
    started: datetime
    deadline: datetime | None
    section: int = Field(description="The one that is open, counting from 0.")
    seconds: float | None = Field(description="Left in this section. Null when there is no limit.")
    announcements: list[str] = Field(description="From the invigilator.")
    handed_in: datetime | None
    receipt: str
    mark: Mark | None = Field(description="Null while it is under way.")


class Start(Sent):
    code: str = Field("", max_length=200, description="The access code, if there is one.")


class NewAnswer(Sent):
    answer: Typed
    replaces: int | None = Field(
        None,
        ge=0,
        le=saving.MAX_REVISIONS,
        description="The revision that you last saw. Give it to be sure of overwriting no other.",
    )


class SavedAnswer(Reply):
    revision: int
    state: str = one_of(Slot.State)
    shown: dict[str, str] = Field(description="How each field was understood.")
    problems: dict[str, str] = Field(description="Fields that can't be read. Mend them.")


class Leaving(Sent):
    section: int = Field(ge=0, le=32_767, description="The one that you leave.")


def _own(me: Enrolment, attempt_id: int) -> models.Attempt:
    mine = me.attempts.exclude(assessment__purpose=Purpose.PROJECT)
    found = get_object_or_404(mine.select_related("assessment", "sitting"), id=attempt_id)
    return ending.settled([found], timezone.now())[0]


def _attempt(request: HttpRequest, me: Enrolment, attempt: models.Attempt) -> Attempt:
    told = attempt_facts.clock(attempt) | {"mark": None}
    if attempt.handed_in:
        told |= {"seconds": 0, "mark": mark_of(attempt_facts.mark(me, attempt))}
    announced = [each["text"] for each in vars(request).get("announcements", [])]
    return Attempt.of(attempt, assessment=attempt.assessment.slug, announcements=announced, **told)


def _slots(attempt: models.Attempt) -> QuerySet[Slot]:
    return attempt.slots.select_related("variant")


@call("POST /assessments/{slug:slug}/attempts", member, "start", status=201)
def start_attempt(
    request: HttpRequest, me: Enrolment, slug: Slug, body: Body[Start | None] = None
) -> Attempt:
    """If one is under way you get that one, so sending this again changes nothing."""
    work = get_object_or_404(published(me.course), slug=slug)
    attempt = starting.start(work, me, timezone.now(), body.code if body else "")
    return _attempt(request, me, attempt)


@call("GET /attempts/{int:attempt_id}", member, "attempt")
def read_attempt(request: HttpRequest, me: Enrolment, attempt_id: Id) -> Attempt:
    """Its clock, or its receipt and whatever is released of its mark."""
    return _attempt(request, me, _own(me, attempt_id))


@call("GET /attempts/{int:attempt_id}/questions", member, "paper")
def list_questions(
    request: HttpRequest, me: Enrolment, attempt_id: Id, paging: Query[Paging]
) -> Page[Question]:
    """Those of the open section. Once it is handed in, all of them, with what is released.

    An exam's questions are then withheld until its keys or solutions are released.
    """
    attempt = _own(me, attempt_id)
    if not attempt.handed_in:
        here = _slots(attempt).filter(section=attempt_facts.clock(attempt)["section"])
        return paging.of(here, Question, lambda slot: question_of(slot, slot_blocks(slot)))
    released = attempt_facts.released(me, attempt)
    shown, paper = released["shown"], attempt.ending == models.Attempt.Ending.PAPER
    return paging.of(released["slots"], Question, lambda x: question_of(x[0], x[1], shown, paper))


@call("PUT /attempts/{int:attempt_id}/answers/{int:position}", member, "save")
def save_answer(
    request: HttpRequest, me: Enrolment, attempt_id: Id, position: Position, body: NewAnswer
) -> SavedAnswer:
    """It replaces the whole answer to one question.

    One that is late, or names an old revision, is stored for staff to see, but gets a 409.
    """
    attempt = _own(me, attempt_id)
    reached = _slots(attempt).filter(section__lte=attempt_facts.clock(attempt)["section"])
    slot = get_object_or_404(reached, position=position)
    raw = raw_of(body.answer, slot.variant.parsed, slot.seed)
    save = saving.Save(raw, slot.revision if body.replaces is None else body.replaces)
    saved = saving.save_answer(attempt.id, position, save, arrival(request))
    if saved.outcome == Answer.Outcome.LATE:
        raise Failure(409, "Your time for it is over. The answer is stored, but does not count.")
    if saved.outcome == Answer.Outcome.CONFLICT:
        changed = f"It was changed elsewhere, and is now at revision {saved.slot.revision}."
        raise Failure(409, f"{changed} This answer is stored, but does not count.")
    return SavedAnswer.of(saved.slot, shown=saved.reading.shown, problems=saved.reading.problems)


@call("POST /attempts/{int:attempt_id}/next-section", member, "hand_in")
def leave_section(request: HttpRequest, me: Enrolment, attempt_id: Id, body: Leaving) -> Attempt:
    """Move on early. You can't go back."""
    ending.leave_section(_own(me, attempt_id).id, body.section, timezone.now())
    return _attempt(request, me, _own(me, attempt_id))


@call("POST /attempts/{int:attempt_id}/hand-in", member, "hand_in")
def hand_in(request: HttpRequest, me: Enrolment, attempt_id: Id) -> Attempt:
    """Sending it again gives the same receipt."""
    return _attempt(request, me, ending.hand_in(_own(me, attempt_id).id, arrival(request)))
