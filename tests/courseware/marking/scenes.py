"""Marking through its pages, in a line each."""

import re

from django.urls import reverse
from django.utils import timezone

from courseware.assessments import declaring
from courseware.attempts import scheduling
from courseware.marking import piles, verdicts
from grader.authoring import assessment as declared
from tests.courseware import doing

OPEN = 4  # the exam's open question: 6 points, with criteria worth 4 and 2


def url(world, name, *arguments):
    return reverse(name, args=[world.course.id, *arguments])


def essay(world, student, text="It gives the score a scale."):
    return doing.sit(world.exam, student, {OPEN: text}).slots.get(position=OPEN)


def pile_url(world):
    return url(world, "teach:pile", "exam", "why-a-baseline")


def answer_url(world, slot):
    return url(world, "teach:mark", piles.ticket_for(slot).code)


def rubric_of(slot):
    return verdicts.rubrics_of(slot)[0]


def filled(page, ticks=(), **fields):
    """What a browser sends for a marking page, with the nth boxes ticked."""
    [form] = page.context["forms"]
    sent = {"tick": [form.lines[n].id for n in ticks], **fields}
    return {"stamp": page.context["stamp"]} | {form.add_prefix(k): v for k, v in sent.items()}


def mark(client, address, ticks=(), **fields):
    return client.post(address, filled(client.get(address), ticks, **fields))


def as_drawn(form):
    """A form's values as its page shows them."""
    return {field.html_name: "" if field.value() is None else field.value() for field in form}


def release(world, assessment, *parts):
    for part in parts:
        scheduling.set_released(world.instructor, assessment, part, True)


def words(page):
    return " ".join(re.sub(r"<[^>]+>", " ", page.text).split()).replace("&#x27;", "'")


def declare(world, slug, items, **more):
    spec = declared.Assessment(slug=slug, title=slug.title(), published=True, items=items, **more)
    return doing.fresh(declaring.store(world.course, spec))


def take(world, marker):
    question = world.course.questions.get(slug="why-a-baseline")
    return piles.take_next(marker, world.exam, question, timezone.now())
