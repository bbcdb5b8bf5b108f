"""Saving and retiring units, with their topics and notes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from courseware.assessments import loading
from courseware.assessments.planning import authored_unit, unit_digest
from courseware.courses import audit
from courseware.courses.models import Course, Enrolment, Unit
from courseware.editing import pictures
from courseware.editing.supplying import changing_content
from courseware.editing.turns import free_slug, require_unchanged
from courseware.refusal import Refused
from grader.authoring import course as authored
from grader.authoring.images import named_in
from grader.authoring.proofreading import text_slips
from grader.authoring.units import MAX_NOTE_BYTES


@dataclass(frozen=True)
class Draft:
    number: int
    title: str
    note: str
    topics: Sequence[tuple[str, str]]  # slug and title; a new topic has no slug
    images: Mapping[str, str]  # all that the note may name


def stamp(row: Unit | None) -> str:
    if row is None:
        return ""
    return "retired" if row.retired else unit_digest(authored_unit(row))


def _topics(course: Course, slug: str, draft: Draft) -> dict[str, str]:
    elsewhere = course.units.filter(retired=False).exclude(slug=slug)
    taken = {topic for pairs in elsewhere.values_list("topics", flat=True) for topic, _ in pairs}
    named = {topic for topic, _ in draft.topics} | set(course.skipped_topics)
    topics: dict[str, str] = {}
    for topic, title in draft.topics:
        if not topic or topic in taken or topic in topics:
            topic = free_slug(title, {*taken, *named, *topics}, "topic")
        topics[topic] = title
    return topics


def save(by: Enrolment, slug: str, seen: str, draft: Draft) -> str:
    """No slug makes a new unit."""
    course, images = by.course, pictures.used(named_in(draft.note), draft.images)
    if len(draft.note.encode()) > MAX_NOTE_BYTES:
        raise Refused(f"A note can be up to {MAX_NOTE_BYTES // 1024} KB.")
    if slip := next(text_slips(draft.note), None):
        raise Refused(f"In the note, {slip}.")
    with changing_content(course):
        row = course.units.filter(slug=slug).first()
        require_unchanged(seen, stamp(row))
        others = course.units.filter(retired=False).exclude(slug=slug)
        if other := others.filter(number=draft.number).first():
            raise Refused(f"{other} is already unit {draft.number}.")
        topics = _topics(course, slug, draft)
        held = course.questions.filter(latest__unit=slug).exclude(latest__topic__in=topics)
        if row and (topic := held.values_list("latest__topic", flat=True).first()):
            title = dict(row.topics).get(topic, topic)
            raise Refused(f"The topic {title} has questions. Move or retire them, or untick it.")
        taken = set(course.units.values_list("slug", flat=True))
        slug = slug or free_slug(draft.title, taken, "unit")
        unit = authored.Unit(slug, draft.number, draft.title, draft.note, topics, images)
        loading.store_unit(course, unit)
        audit.record(by, f"{'Edited' if row else 'Added'} the unit {draft.title}")
    return slug


def retire(by: Enrolment, slug: str, seen: str) -> None:
    """Its questions are retired with it. Its assessments stay, in no unit."""
    with changing_content(by.course):
        row = by.course.units.get(slug=slug)
        require_unchanged(seen, stamp(row))
        by.course.units.filter(id=row.id).update(retired=True)
        row.assessments.update(unit=None)
        by.course.questions.filter(latest__unit=slug).update(latest=None, current=None)
        audit.record(by, f"Retired the unit {row} and its questions")
