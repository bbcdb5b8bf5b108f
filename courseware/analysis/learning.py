"""What a class's answers show, in practice and in graded work: its mistakes and its mastery."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from fractions import Fraction
from functools import cache
from statistics import fmean
from typing import NamedTuple

from django.db.models import TextField
from django.db.models.functions import Cast

from courseware.analysis.findings import Mistake, Topic
from courseware.analysis.items import answered_on_screen
from courseware.attempts import mastery
from courseware.attempts.models import PracticeAnswer, Slot
from courseware.bank.models import QuestionVersion
from courseware.courses import people
from courseware.courses.models import Course, Unit

MAX_MISTAKES = 15


class Seen(NamedTuple):
    question: int
    topic: str
    credit: float
    mistakes: tuple[str, ...]


Histories = Mapping[int, Sequence[Seen]]  # by student, from oldest to newest


def _rows(course: Course) -> Iterator[tuple[int, datetime, int, str, str]]:
    """Credits and mistakes come as text, since the same few recur and need parsing only once."""
    columns = ("variant__version", Cast("credit", TextField()), Cast("mistakes", TextField()))
    practised = PracticeAnswer.objects.filter(student__in=people.students(course).values("id"))
    yield from practised.exclude(answered=None).values_list("student", "answered", *columns)
    attempts = answered_on_screen(course)
    whose = {pk: (who, at) for pk, who, at in attempts.values_list("id", "student", "handed_in")}
    slots = Slot.objects.filter(attempt__in=attempts.values("id"), waiting=False, dropped=False)
    for attempt, version, credit, made in slots.order_by().values_list("attempt", *columns):
        student, at = whose.get(attempt, (0, None))
        if at:  # or else it was handed in between the two queries
            yield student, at, version, credit, made


def histories(course: Course) -> Histories:
    rows = list(_rows(course))
    versions = QuestionVersion.objects.filter(question__course=course)
    about = {pk: (q, topic) for pk, q, topic in versions.values_list("id", "question", "topic")}
    skipped, found = set(course.skipped_topics), defaultdict(list)

    @cache
    def outcome(version: int, credit: str, made: str) -> Seen:
        names = tuple(dict.fromkeys(json.loads(made)))
        return Seen(*about[version], float(Fraction(credit)), names)

    for student, at, version, credit, made in rows:
        if (seen := outcome(version, credit, made)).topic not in skipped:
            found[student].append((at, seen))
    return {student: [seen for _, seen in sorted(dated)] for student, dated in found.items()}


def _homes(course: Course) -> dict[str, tuple[str, Unit]]:
    """Each topic's title and unit, in teaching order."""
    units = course.units.filter(retired=False).defer("note", "images")
    return {slug: (title, unit) for unit in units for slug, title in unit.topics}


def common_mistakes(course: Course, seen: Histories) -> tuple[Mistake, ...]:
    """Ranked by students, so that one who practises all night does not set the next lecture."""
    students: dict[tuple[str, str], set[int]] = defaultdict(set)
    places: dict[tuple[str, str], Counter[int]] = defaultdict(Counter)
    for student, history in seen.items():
        for answer in history:
            for name in answer.mistakes:
                students[name, answer.topic].add(student)
                places[name, answer.topic][answer.question] += 1
    ranked = sorted(students, key=lambda key: (-len(students[key]), -places[key].total(), key))
    titles = {slug: title for slug, (title, _) in _homes(course).items()}
    slugs = dict(course.questions.values_list("id", "slug"))
    return tuple(
        Mistake(
            name=name,
            topic=titles.get(topic, topic),
            question=slugs[places[name, topic].most_common(1)[0][0]],
            students=len(students[name, topic]),
            times=places[name, topic].total(),
        )
        for name, topic in ranked[:MAX_MISTAKES]
    )


def topic_mastery(
    course: Course, seen: Histories
) -> tuple[tuple[Topic, ...], dict[int, tuple[int | None, ...]]]:
    """The topics that anyone has tried, and each student's mastery of them in per cent."""
    evidence = cache(lambda s: mastery.Evidence(s.question, s.topic, s.credit))
    levels = {student: mastery.mastery(map(evidence, history)) for student, history in seen.items()}
    credits: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for student, history in seen.items():
        for answer in history:
            credits[answer.topic][student].append(max(0.0, answer.credit))
    topics = {
        slug: Topic(
            title=title,
            unit=unit.slug,
            unit_title=unit.title,
            students=len(credits[slug]),
            mastery=fmean(levels[student][slug] for student in credits[slug]),
            credit=fmean(map(fmean, credits[slug].values())),
        )
        for slug, (title, unit) in _homes(course).items()
        if slug in credits
    }
    rows = {
        student: tuple(round(100 * level[slug]) if slug in level else None for slug in topics)
        for student, level in levels.items()
    }
    return tuple(topics.values()), rows
