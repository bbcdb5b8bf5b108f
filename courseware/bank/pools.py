"""The stock of variants: which questions can be dealt, and asking workers for more."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils import timezone

from courseware.bank.models import Pool, Question, QuestionVersion, Variant
from courseware.courses.models import Course, Enrolment, Unit
from courseware.jobs.models import Priority
from courseware.jobs.queue import enqueue_once
from courseware.prepared import Prepared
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
    use: str
    generated: bool
    stock: int


def homework_stock(course: Course) -> int:
    """How many of a generator's graded variants homework deals: one for everybody."""
    return max(FIRST_STOCK, _last_seat(course.id)[0][0] + 1)


def places(entry: Dealable, purpose: str, for_homework: int) -> range:
    """The part of its pool that work of this purpose deals from.

    Homework shows its solutions, so an exam takes the variants beyond it, once there are enough.
    """
    if purpose == "homework":
        return range(min(entry.stock, for_homework))
    apart = purpose == "exam" and entry.use != Use.EXAM and entry.stock >= 2 * for_homework
    return range(for_homework if apart else 0, entry.stock)


def open_units(course_id: int, now: datetime) -> QuerySet[Unit]:
    return Unit.objects.filter(course_id=course_id, retired=False).exclude(opens__gt=now)


def dealable(course_id: int, purpose: str, where: Q, assigned: bool = False) -> list[Dealable]:
    """The questions that work of this purpose may show, in the order they were written.

    The latest version must allow it too, so that reserving a question takes effect at once.
    Free practice keeps to the topics taught so far; an assessment gets what it was `assigned`.
    """
    if purpose == "practice" and not assigned:
        skipped = Course.objects.values_list("skipped_topics", flat=True).get(id=course_id)
        opened = open_units(course_id, timezone.now()).values("slug")
        where &= Q(current__unit__in=opened) & ~Q(current__topic__in=skipped)
    uses = POOLS[purpose]
    allowed = Question.objects.filter(
        where, course_id=course_id, current__use__in=uses, latest__use__in=uses
    )
    columns = ("unit", "topic", "use", "generated", f"{pool_for(purpose)}_count")
    rows = allowed.order_by("id").values_list("id", "current", *(f"current__{c}" for c in columns))
    return list(map(Dealable._make, rows))


def want(versions: QuerySet[QuestionVersion], pool: Pool, count: int) -> None:
    """Have each generator's pool topped up to `count`, unless it has nothing new to give."""
    count = min(count, MAX_STOCK)
    short = versions.filter(generated=True, exhausted=False, **{f"{pool}_wanted__lt": count})
    if ids := list(short.values_list("id", flat=True)):
        QuestionVersion.objects.filter(id__in=ids).update(**{f"{pool}_wanted": count})
        enqueue_once("stock", ids, Priority.BULK)


_variant_id = Prepared(
    lambda version, pool, number: Variant.objects.filter(
        version=version, pool=pool, number=number
    ).values_list("id"),
    *(int, str, int),
)


def variant_ids(pool: Pool, picks: Iterable[tuple[int, int]]) -> dict[int, int]:
    """For pairs of a version's id and a place in its pool, the variant's id by version."""
    return {version: _variant_id(version, pool.value, place)[0][0] for version, place in picks}
