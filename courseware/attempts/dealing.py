"""Dealing an attempt its questions and their variants."""

from fractions import Fraction
from random import Random

from django.dispatch import Signal

from courseware.assessments.models import Assessment, Item
from courseware.attempts.models import Slot
from courseware.bank import pools
from courseware.bank.models import Pool
from courseware.courses.models import Enrolment
from courseware.prepared import Prepared
from courseware.refusal import Refused
from grader.authoring.draws import share_out

NOT_READY = "Its questions are still being prepared. Try again in a few seconds."

confirming = Signal()  # lets regrading amend the unsaved `slots` of an `assessment`

_met = Prepared(
    lambda student: (
        Slot.objects.filter(attempt__student=student, variant__pool=Pool.GRADED)
        .order_by()
        .values_list("variant__version__question", "variant__number")
    ),
    int,
)


def confirm(assessment: Assessment, slots: list[Slot]) -> None:
    """Bring dealt slots up to date with any regrade.

    Call it in the transaction that saves them, holding the assessment's lock.
    """
    confirming.send(Slot, assessment=assessment, slots=slots)


def _number(question: int, places: range, place: int, met: set[tuple[int, int | None]]) -> int:
    """The first variant from this place on that the student has not met, if there is one."""
    along = (places[(place + step) % len(places)] for step in range(len(places)))
    return next((n for n in along if (question, n) not in met), places[place % len(places)])


def draw(assessment: Assessment, student: Enrolment, number: int) -> list[Slot]:
    """Unsaved slots that have yet to be confirmed, the same for the same attempt and stock.

    A student's seat picks the variant, so classmates get different numbers while the pool is as
    large as the class. A later attempt gets the next variant along, and an exam passes over any
    that the student has met, as in an earlier sitting.
    """
    course, pool = student.course, pools.pool_for(assessment.purpose)
    rng = Random(course.seed("attempt", assessment.id, student.id, number))
    items = assessment.question_items
    named = frozenset(item.question_id for item in items if item.question_id)
    topics = frozenset(topic for item in items for topic in item.topics)
    offered = {e.question: e for e in pools.assigned(course.id, assessment.purpose, named, topics)}
    free = [entry for entry in offered.values() if entry.question not in named]

    def candidates(item: Item) -> list[pools.Dealable]:
        if item.question_id:
            return [offered[item.question_id]] if item.question_id in offered else []
        fitting = [entry for entry in free if entry.topic in item.topics]
        return rng.sample(fitting, len(fitting))

    shuffled = {item.id: candidates(item) for item in items}
    places = [item for item in items for _ in range(item.count)]
    given = zip(places, share_out([shuffled[item.id] for item in places]), strict=True)
    dealt = [(item, entry) for item, entry in given if entry and entry.places]
    if len(dealt) < len(places):
        raise Refused(NOT_READY)
    place = course.seed("deal", assessment.id) + student.seat + number
    met = set(_met(student.id)) if assessment.is_exam else set()
    picks = [(e.version, _number(e.question, e.places, place, met)) for _, e in dealt]
    variants = pools.variant_ids(pool, picks)
    return [
        Slot(
            position=position,
            section=item.section,
            variant_id=variants[entry.version],
            seed=rng.getrandbits(62),
            points=Fraction(item.points),
        )
        for position, (item, entry) in enumerate(dealt, start=1)
    ]


def deal(assessment: Assessment, student: Enrolment, number: int) -> list[Slot]:
    slots = draw(assessment, student, number)
    confirm(assessment, slots)
    return slots
