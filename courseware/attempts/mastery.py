"""How well a student knows each topic, and what they should practise next. Pure rules."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random

from courseware.bank.pools import Dealable

STEP = 0.35  # the weight of the newest answer: four right in a row pass MASTERED
MASTERED = 0.8


@dataclass(frozen=True)
class Evidence:
    question: int
    topic: str
    credit: float


def mastery(history: Iterable[Evidence]) -> dict[str, float]:
    """From 0 to 1 for each topic that was tried. The history runs from oldest to newest."""
    level: dict[str, float] = defaultdict(float)
    for seen in history:
        level[seen.topic] += STEP * (max(0.0, seen.credit) - level[seen.topic])
    return dict(level)


def missed(history: Iterable[Evidence]) -> set[int]:
    """The questions whose latest answer fell short."""
    latest = {seen.question: seen.credit for seen in history}
    return {question for question, credit in latest.items() if credit < 1}


def weak_topics(history: Sequence[Evidence]) -> set[str]:
    """Topics with a miss in them that have not been mastered since."""
    level = mastery(history)
    return {seen.topic for seen in history if seen.credit < 1 and level[seen.topic] < MASTERED}


def to_review(offered: Sequence[Dealable], history: Sequence[Evidence]) -> list[Dealable]:
    """What was missed comes back first, then the rest of the weak topics."""
    again, weak = missed(history), weak_topics(history)
    just_seen = history[-1].question if history else None
    first = [q for q in offered if q.question in again and q.question != just_seen]
    return first or [q for q in offered if q.topic in weak or q.question in again]


def choose(offered: Sequence[Dealable], history: Sequence[Evidence], rng: Random) -> Dealable:
    """A question not yet tried, or else one of those tried longest ago."""
    last_seen = {seen.question: index for index, seen in enumerate(history)}
    unseen = [entry for entry in offered if entry.question not in last_seen]
    by_age = sorted(offered, key=lambda entry: last_seen.get(entry.question, -1))
    return rng.choice(unseen or by_age[: max(1, len(by_age) // 3)])
