"""Whether a course can supply what an assessment asks for."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from grader.authoring.assessment import Assessment, Item, Purpose
from grader.authoring.course import Question, Use
from grader.authoring.draws import share_out

POOLS: dict[str, tuple[Use, ...]] = {
    "practice": (Use.PRACTICE, Use.BOTH),
    "homework": (Use.GRADED, Use.BOTH),
    "exam": (Use.EXAM, Use.GRADED, Use.BOTH),
    "project": (),
}


@dataclass(frozen=True)
class Stock:
    """A course's slugs. Faulty content is here too, so that its fault is reported only once."""

    units: Collection[str]
    topics: Collection[str]
    tasks: Collection[str]
    questions: Mapping[str, Question | None]


def unmet(assessment: Assessment, stock: Stock) -> Iterator[tuple[str, str]]:
    """Each key that can't be met, and why."""
    if assessment.unit is not None and assessment.unit not in stock.units:
        yield "unit", f'the course has no unit "{assessment.unit}"'
    pool = POOLS[assessment.purpose]
    drawn = _drawn(assessment, stock)
    for index, item in enumerate(assessment.items):
        key = f"items[{index + 1}]"
        if message := _missing(item, stock) or _misplaced(item, assessment.purpose, stock):
            yield key, message
        elif (item.question or item.task) and any(
            (other.question, other.task) == (item.question, item.task)
            for other in assessment.items[:index]
        ):
            yield key, f'"{item.question or item.task}" is listed twice'
        elif item.topics and (found := drawn[index]) < item.count:
            uses = " or ".join(pool)
            yield (
                key,
                f"it draws {item.count}, but its topics have {found} left whose use is {uses}",
            )


def _missing(item: Item, stock: Stock) -> str:
    wanted = [("topic", topic, stock.topics) for topic in item.topics]
    wanted += [("question", item.question, stock.questions)] if item.question else []
    wanted += [("task", item.task, stock.tasks)] if item.task else []
    lacking = [f'{sort} "{slug}"' for sort, slug, known in wanted if slug not in known]
    return f"the course has no {' and no '.join(lacking)}" if lacking else ""


def _misplaced(item: Item, purpose: Purpose, stock: Stock) -> str:
    question = stock.questions.get(item.question or "")
    if question is None or question.use in POOLS[purpose]:
        return ""
    uses = " or ".join(POOLS[purpose])
    return f'{purpose} takes questions whose use is {uses}, but "{question.slug}" is {question.use}'


def _drawn(assessment: Assessment, stock: Stock) -> Counter[int]:
    """How many questions each draw can get, by its index among the items."""
    named = {item.question for item in assessment.items}
    spare = [
        question
        for slug, question in stock.questions.items()
        if question and question.use in POOLS[assessment.purpose] and slug not in named
    ]
    fitting = [[q.slug for q in spare if q.topic in item.topics] for item in assessment.items]
    places = [n for n, item in enumerate(assessment.items) for _ in range(item.count)]
    given = share_out([fitting[n] for n in places])
    return Counter(n for n, slug in zip(places, given, strict=True) if slug)
