"""A bank's questions as those of one unit, or as a course of their own."""

import hashlib
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

from grader.authoring.banks.bank import Bank, BankError, Imported
from grader.authoring.banks.text.plain import one_line, printable
from grader.authoring.course import Course, Question, Unit, Use
from grader.authoring.folder import MAX_QUESTIONS
from grader.authoring.units import MAX_TOPICS


class Filed(NamedTuple):
    unit: Unit  # with any new topics
    questions: tuple[Question, ...]  # in the bank's order


def file_bank(
    bank: Bank,
    unit: Unit,
    *,
    use: Use = Use.GRADED,
    taken: Collection[str] = (),
    taken_topics: Collection[str] = (),
) -> Filed:
    """`taken` are the slugs of questions that must not be replaced; `taken_topics`, other units'.

    A slug depends on the unit and on the question's ident, or else its category and title. So a
    corrected bank gives the same slugs, in whatever order. The default use keeps keys out of
    practice.
    """
    titles = _topic_titles(bank, unit)
    topics, used = dict(unit.topics), {*taken_topics, *unit.topics}
    by_title = {title: slug for slug, title in topics.items()}
    for title in titles.values():
        if title not in by_title:
            by_title[title] = _unused(_slug(title, "topic"), used, Counter())
            topics[by_title[title]] = title
    names = Counter(map(_name, bank.questions))
    used, tried, filed = set(taken), Counter[str](), []
    for question in bank.questions:
        # Where a name is shared, only what is asked tells the questions apart.
        asked = question.content["prompt"] if names[_name(question)] > 1 else ""
        digest = hashlib.sha256(json.dumps([unit.slug, _name(question), asked]).encode())
        words = _slug(question.ident or question.title, "question")
        slug = _unused(f"{words}-{digest.hexdigest()[:8]}", used, tried)
        topic = by_title[titles[question.category]]
        filed.append(Question(slug, unit.slug, topic, use, False, question.content))
    return Filed(replace(unit, topics=topics), tuple(filed))


def course_of(bank: Bank, *, use: Use | str = Use.GRADED) -> Course:
    """A course of one unit, both named after the bank's file. Raises BankError."""
    if not 1 <= len(bank.questions) <= MAX_QUESTIONS:
        count = f"{len(bank.questions):,} could be imported"
        raise BankError(f"A course holds from 1 to {MAX_QUESTIONS:,} questions, and {count}.")
    title = one_line(printable(PurePath(bank.name).stem), 200) or "Imported"
    unit, questions = file_bank(bank, Unit("imported", 1, title, "", {}), use=Use(use))
    return Course(title, units=(unit,), questions=questions)


def _name(question: Imported) -> tuple[str, ...]:
    return (question.ident,) if question.ident else (*question.category, question.title)


def _topic_titles(bank: Bank, unit: Unit) -> dict[tuple[str, ...], str]:
    """The innermost categories are merged until the unit has room for them."""
    paths = dict.fromkeys(question.category for question in bank.questions)
    for depth in range(min(max(map(len, paths), default=0), 10), -1, -1):
        titles = {path: " / ".join(path[:depth])[:200].strip() or "Imported" for path in paths}
        if len(unit.topics) + len(set(titles.values()) - set(unit.topics.values())) <= MAX_TOPICS:
            return titles
    raise BankError(f"The unit already has {MAX_TOPICS} topics. Import into another.")


def _slug(title: str, otherwise: str) -> str:
    letters = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall("[a-z0-9]+", letters))[:50].rstrip("-") or otherwise


def _unused(wish: str, used: set[str], tried: Counter[str]) -> str:
    slug = wish
    while slug in used:
        tried[wish] += 1
        slug = f"{wish}-{tried[wish] + 1}"
    used.add(slug)
    return slug
