"""Unlimited practice, which explains each answer at once."""

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.utils import timezone
from ninja import Query
from pydantic import Field

from courseware.api.errors import unusable
from courseware.api.questions import Part, Typed, part_of, raw_of
from courseware.api.routing import call
from courseware.api.shapes import Id, Page, Paging, Reply, Sent
from courseware.assessments.listing import taught_units
from courseware.attempts import mastery, practice
from courseware.attempts.models import PracticeAnswer
from courseware.attempts.release import EVERYTHING
from courseware.courses.access import member
from courseware.courses.models import Enrolment
from courseware.refusal import Refused
from courseware.ui.questions import blocks
from grader import questions


class Topic(Reply):
    slug: str
    title: str
    unit: str = Field(description="Its slug.")
    mastery: float | None = Field(description="Yours, from 0 to 1. Null until you have tried it.")


class Scope(Sent):
    scope: str = Field(
        pattern=rf"^({practice.WEAK}|(unit|topic):[-a-zA-Z0-9_]{{1,80}})$",
        description="`topic:SLUG`, `unit:SLUG`, or `weak` for what you need to review.",
    )


class PracticeQuestion(Reply):
    id: int
    parts: list[Part]
    answer: dict[str, str]
    credit: float | None = Field(description="From 0 to 1. Null until it is answered.")


class OnlyAnswer(Sent):
    answer: Typed


def _dealt(me: Enrolment, dealt_id: int) -> PracticeAnswer:
    return get_object_or_404(me.practice.select_related("variant"), id=dealt_id)


def _question(dealt: PracticeAnswer) -> PracticeQuestion:
    variant = dealt.variant.parsed
    marking = questions.mark(variant, dealt.seed, dealt.raw) if dealt.answered else None
    parts = [part_of(each, EVERYTHING) for each in blocks(variant, dealt.seed, dealt.raw, marking)]
    return PracticeQuestion.of(dealt, parts=parts, answer=dealt.raw)


@call("GET /topics", member)
def list_topics(request: HttpRequest, me: Enrolment, paging: Query[Paging]) -> Page[Topic]:
    """Those taught so far, in teaching order."""
    now = timezone.now()
    level = mastery.mastery(practice.history(me, now))
    topics = [
        Topic(slug=slug, title=title, unit=unit.slug, mastery=level.get(slug))
        for unit in taught_units(me.course, now)
        for slug, title in unit.topics
    ]
    return paging.of(topics, Topic, Topic.of)


@call("POST /practice", member, status=201)
def deal_practice(request: HttpRequest, me: Enrolment, body: Scope) -> PracticeQuestion:
    """A new question, which counts towards no mark."""
    return _question(practice.next_question(me, body.scope, timezone.now()))


@call("GET /practice/{int:dealt_id}", member)
def read_practice(request: HttpRequest, me: Enrolment, dealt_id: Id) -> PracticeQuestion:
    """With its key and explanation, once you have answered it."""
    return _question(_dealt(me, dealt_id))


@call("PUT /practice/{int:dealt_id}/answer", member)
def answer_practice(
    request: HttpRequest, me: Enrolment, dealt_id: Id, body: OnlyAnswer
) -> PracticeQuestion:
    """It is answered once. An answer that is blank or can't be read does not use that up."""
    dealt = _dealt(me, dealt_id)
    raw = raw_of(body.answer, dealt.variant.parsed, dealt.seed)
    reading = practice.answer(dealt, raw, timezone.now())
    if reading.problems or reading.blank:
        faults = [f"{name}: {problem}" for name, problem in reading.problems.items()]
        raise unusable(faults or ["The answer is blank."])
    if (dealt := _dealt(me, dealt_id)).raw != raw:
        raise Refused("You have answered it already, and your first answer stands.")
    return _question(dealt)
