"""Finding, checking, saving and retiring questions."""

import re
from collections.abc import Mapping
from typing import Any

from django.db.models import QuerySet

from courseware.bank import versions
from courseware.bank.models import Question
from courseware.courses import audit
from courseware.courses.models import Course, Enrolment
from courseware.editing import pictures
from courseware.editing.supplying import changing_content
from courseware.editing.turns import free_slug, require_unchanged
from courseware.refusal import Refused
from grader import questions
from grader.authoring import course as authored
from grader.authoring import generator, variants
from grader.authoring.folder import MAX_QUESTIONS
from grader.authoring.images import embedded, named_in, named_in_source
from grader.authoring.proofreading import slips
from grader.contract import AuthorError

GENERATOR = "generator"  # a kind, to a person who searches
MAX_WORDS = 8

Content = dict[str, Any]


def search(course: Course, text: str = "", topic: str = "", kind: str = "") -> QuerySet[Question]:
    found = course.questions.exclude(latest=None)
    for word in text.casefold().split()[:MAX_WORDS]:
        found = found.filter(latest__words__contains=word)
    if topic:
        found = found.filter(latest__topic=topic)
    if kind:
        found = found.filter(
            **{"latest__generated": True} if kind == GENERATOR else {"latest__kind": kind}
        )
    return found.select_related("latest").defer("latest__content", "latest__words").order_by("-id")


def _in_words(fault: questions.Fault) -> str:
    place = re.sub(r"s?\[(\d+)\]", r" \1", fault.key).replace(".", ", ")
    message = fault.message.replace("this key is required", "fill this in")
    message = message.replace("String should have at least 1 character", "fill this in")
    text = f"{place}: {message}" if place else message
    return f"{text[:1].upper()}{text[1:]}."


def fixed_content(data: Mapping[str, Any], images: Mapping[str, str]) -> Content:
    """The same checks as `heldout validate` makes."""
    try:
        content = questions.dump(questions.load(data))
        used = pictures.used(named_in(content), images)
        faults = list(slips(variants.sound(embedded(content, used)), generated=False))
    except questions.InvalidQuestion as error:
        faults = list(error.faults)
    if faults:
        raise Refused(" ".join(map(_in_words, faults)))
    return content | ({"images": used} if used else {})


def _declaring(source: str, name: str, value: str) -> str:
    line = f'{name} = "{value}"'
    changed, found = re.subn(rf"(?m)^{name} *(:[^=\n]*)?=.*$", line, source)
    return changed if found else f"{source.rstrip()}\n\n\n{line}\n"


def _declared(source: str) -> dict[str, str]:
    try:
        return {"use": authored.Use.BOTH, **generator.declarations("", source)}
    except AuthorError as error:
        raise Refused(f"The code has a fault. {error}") from error


def generator_content(source: str, topic: str, use: str, images: Mapping[str, str]) -> Content:
    """Its TOPIC and USE are set to those given. The code is parsed here, and never run."""
    if len(source.encode()) > generator.MAX_SOURCE_BYTES:
        raise Refused(f"A generator can be up to {generator.MAX_SOURCE_BYTES // 1024} KB.")
    if f'TOPIC = "{topic}"' not in source:
        source = _declaring(source, "TOPIC", topic)
    if _declared(source)["use"] != use:
        source = _declaring(source, "USE", use)
    if _declared(source) != {"topic": topic, "use": use}:
        raise Refused("Write TOPIC and USE once each, on lines of their own.")
    used = pictures.used(named_in_source(source), images)
    return {"source": source} | ({"images": used} if used else {})


def stamp(row: Question | None) -> str:
    return str(row.latest_id or "retired") if row else ""


def _home(course: Course, topic: str) -> str:
    for slug, topics in course.units.filter(retired=False).values_list("slug", "topics"):
        if topic in dict(topics):
            return slug
    raise Refused("That topic is no longer in the course. Choose another.")


def require_room(course: Course, more: int) -> None:
    if course.questions.exclude(latest=None).count() + more > MAX_QUESTIONS:
        raise Refused(f"A course can have up to {MAX_QUESTIONS:,} questions.")


def save(
    by: Enrolment, slug: str, seen: str, topic: str, use: str, content: Content, name: str = ""
) -> str:
    """`content` comes from `fixed_content` or `generator_content`. No slug makes a new question."""
    course, generated = by.course, "source" in content
    if use == authored.Use.BOTH and not generated:
        raise Refused(
            "A fixed question is for practice or for marks, since practice shows its key."
        )
    with changing_content(course):
        row = course.questions.select_related("latest").filter(slug=slug).first()
        require_unchanged(seen, stamp(row))
        if row is None:
            require_room(course, 1)
            taken = set(course.questions.values_list("slug", flat=True))
            slug = free_slug(name or content.get("prompt", topic)[:200], taken, "question")
        question = authored.Question(
            slug, _home(course, topic), topic, authored.Use(use), generated, content
        )
        if not (row and row.latest and row.latest.digest == versions.question_digest(question)):
            versions.switch_questions(versions.stage_questions(course, [question]))
            audit.record(by, f"{'Edited' if row else 'Wrote'} the question {slug}")
    return slug


def retire(by: Enrolment, slug: str, seen: str) -> None:
    """Attempts keep the versions that they were dealt."""
    with changing_content(by.course):
        rows = by.course.questions.filter(slug=slug)
        require_unchanged(seen, stamp(rows.get()))
        rows.update(latest=None, current=None)
        audit.record(by, f"Retired the question {slug}")
