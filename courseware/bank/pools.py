"""The stock of variants: which questions can be dealt, and asking workers for more.

Homework shows its solutions, so it takes the even places of a graded pool and exams the odd ones.
That holds however the stock and the class grow. Only a question that homework could never use
gives exams every place, and only one with no place to spare is shared.
"""

from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet
from django.utils import timezone

from courseware.bank.models import Pool, Question, QuestionVersion
from courseware.courses.models import Course, Enrolment, Unit
from courseware.jobs.models import Priority
from courseware.jobs.queue import enqueue_once
from courseware.prepared import Prepared, Statement, together
from grader.authoring.course import Use
from grader.authoring.references import POOLS

FIRST_STOCK = 3
MAX_STOCK = 40_000

_last_seat = Prepared(
    lambda course: (
        Enrolment.objects.filter(course=course).order_by("-seat").values_list("seat")[:1]
    ),
    int,
)


def pool_for(purpose: str) -> Pool:
    return Pool.PRACTICE if purpose == "practice" else Pool.GRADED


def pools_of(use: str) -> list[Pool]:
    if use == Use.BOTH:
        return [Pool.PRACTICE, Pool.GRADED]
    return [Pool.PRACTICE if use == Use.PRACTICE else Pool.GRADED]


def pool_of(course: Course, use: str, identity: str) -> Pool:
    """Where a new variant belongs, by a keyed hash of what it asks."""
    pools = pools_of(use)
    return pools[course.seed("pool", identity) % len(pools)]


class Dealable(NamedTuple):
    question: int
    version: int
    unit: str
    topic: str
    generated: bool
    places: range  # in its pool, of the variants that this work deals


def class_stock(course: Course) -> int:
    """How many variants give everybody their own."""
    return max(FIRST_STOCK, _last_seat(course.id)[0][0] + 1)


def _places(
    purpose: str, stock: int, exam_from: int | None, homework_below: int | None, growing: bool
) -> range:
    if purpose == "homework":
        return range(0, min(stock, homework_below or stock), 2)
    if purpose != "exam" or exam_from is None:
        return range(stock)
    own = range(exam_from | 1, stock, 2)
    return own if growing else own or range(1, stock, 2) or range(stock)


def open_units(course_id: int, now: datetime) -> QuerySet[Unit]:
    return Unit.objects.filter(course_id=course_id, retired=False).exclude(opens__gt=now)


def _allowed(course_id: int, purpose: str, where: Q) -> QuerySet[Question, Any]:
    """In the order they were written.

    The latest version must allow it too, so that reserving a question takes effect at once.
    """
    uses = POOLS[purpose]
    allowed = Question.objects.filter(
        where, course_id=course_id, current__use__in=uses, latest__use__in=uses
    )
    columns = ("unit", "topic", "generated", "exhausted", f"{pool_for(purpose)}_count")
    return allowed.order_by("id").values_list(
        "id", "current", "exam_from", "homework_below", *(f"current__{c}" for c in columns)
    )


def _dealable(rows: Iterable[Any], purpose: str) -> list[Dealable]:
    return [
        Dealable(
            *(question, version, unit, topic, generated),
            _places(purpose, stock, exam_from, below, growing=generated and not exhausted),
        )
        for question, version, exam_from, below, unit, topic, generated, exhausted, stock in rows
    ]


def for_practice(course_id: int, where: Q) -> list[Dealable]:
    """Free practice keeps to the topics taught so far."""
    skipped = Course.objects.values_list("skipped_topics", flat=True).get(id=course_id)
    opened = open_units(course_id, timezone.now()).values("slug")
    where &= Q(current__unit__in=opened) & ~Q(current__topic__in=skipped)
    return _dealable(_allowed(course_id, "practice", where), "practice")


@lru_cache(maxsize=256)
def _assigned(
    course_id: int, purpose: str, named: frozenset[int], topics: frozenset[str]
) -> Prepared[Any]:
    """Only the query is kept, never its rows."""
    where = Q(id__in=named) | Q(current__topic__in=topics)
    return Prepared(lambda: _allowed(course_id, purpose, where))


def assigned(
    course_id: int, purpose: str, named: frozenset[int], topics: frozenset[str]
) -> list[Dealable]:
    """Of the questions named and those on these topics, what work of this purpose may show."""
    if not POOLS[purpose] or not (named or topics):
        return []
    return _dealable(_assigned(course_id, purpose, named, topics)(), purpose)


def want(versions: QuerySet[QuestionVersion], pool: Pool, count: int) -> None:
    """Have each generator's pool topped up to `count`, unless it has nothing new to give."""
    count, wanted = min(count, MAX_STOCK), f"{pool}_wanted"
    fewer = {f"{wanted}__lt": count}
    short = versions.filter(generated=True, exhausted=False, **fewer)
    if ids := list(short.values_list("id", flat=True)):
        QuestionVersion.objects.filter(id__in=ids, **fewer).update(**{wanted: count})
        enqueue_once("stock", ids, Priority.BULK)


def variant_ids(pool: Pool, picks: Sequence[tuple[int, int]]) -> dict[int, int]:
    """For pairs of a version's id and a place in its pool, the variant's id by version."""
    if not picks:
        return {}
    pairs = ", ".join(["(%s, %s)"] * len(picks))
    sql = (
        f"SELECT version_id, id FROM (VALUES {pairs}) AS picks CROSS JOIN bank_variant "
        "WHERE version_id = column1 AND number = column2 AND pool = %s"
    )
    return dict(together(Statement(sql, [*chain(*picks), pool.value], tuple))[0])
