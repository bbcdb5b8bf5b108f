"""Whether a course can supply what an assessment asks for."""

from collections import Counter, deque
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from grader.authoring.assessment import Assessment, Item, Purpose
from grader.authoring.course import Question, Use

POOLS: dict[Purpose, tuple[Use, ...]] = {
    "practice": (Use.PRACTICE, Use.BOTH),
    "homework": (Use.GRADED, Use.BOTH),
    "exam": (Use.EXAM, Use.GRADED, Use.BOTH),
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
    named = [item.question for item in assessment.items]
    spare = Counter(
        question.topic
        for slug, question in stock.questions.items()
        if question and question.use in pool and slug not in named
    )
    draws = _Draws(spare)
    for index, item in enumerate(assessment.items):
        key = f"items[{index + 1}]"
        if message := _missing(item, stock) or _misplaced(item, assessment.purpose, stock):
            yield key, message
        elif (item.question or item.task) and any(
            (other.question, other.task) == (item.question, item.task)
            for other in assessment.items[:index]
        ):
            yield key, f'"{item.question or item.task}" is listed twice'
        elif item.topics and (found := draws.take(item.topics, item.count)) < item.count:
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


class _Draws:
    """Shares questions out among draws whose topics overlap, as a maximum flow.

    When a draw's own topics are used up, an earlier draw that can take from another gives way.
    """

    def __init__(self, spare: Counter[str]) -> None:
        self._spare = spare
        self._held: dict[str, Counter[tuple[str, ...]]] = {}  # by topic, then by a draw's topics

    def take(self, topics: tuple[str, ...], count: int) -> int:
        return next((taken for taken in range(count) if not self._take_one(topics)), count)

    def _take_one(self, topics: tuple[str, ...]) -> bool:
        # For each topic reached: the draw that would take from it, and the topic it would give up.
        steps: dict[str, tuple[tuple[str, ...], str]] = dict.fromkeys(topics, (topics, ""))
        queue, asked = deque(steps), {topics}
        while queue and not self._spare[queue[0]]:
            full = queue.popleft()
            for holder in (+self._held.get(full, Counter())).keys() - asked:
                asked.add(holder)
                fresh = [topic for topic in holder if topic not in steps]
                steps |= dict.fromkeys(fresh, (holder, full))
                queue += fresh
        if not queue:
            return False
        topic = queue[0]
        self._spare[topic] -= 1
        while topic:
            holder, given_up = steps[topic]
            self._held.setdefault(topic, Counter())[holder] += 1
            if given_up:
                self._held[given_up][holder] -= 1
            topic = given_up
        return True
