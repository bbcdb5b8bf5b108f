"""Unlimited practice, one question at a time, from the practice pool alone."""

from datetime import datetime
from random import SystemRandom

from django.db import transaction
from django.db.models import Q

from courseware.assessments.listing import published
from courseware.attempts import mastery
from courseware.attempts.marking import mistakes_in
from courseware.attempts.models import PracticeAnswer, Slot
from courseware.attempts.release import Releases
from courseware.attempts.saving import check_size
from courseware.bank import pools
from courseware.bank.models import Pool, QuestionVersion
from courseware.courses.models import Enrolment
from courseware.refusal import Refused
from courseware.storable import storable
from grader import questions
from grader.questions.contract import Raw, Reading

WEAK = "weak"  # a scope, beside "unit:SLUG" and "topic:SLUG"
REMEMBERED = 2000  # answers that count towards mastery
IN_HAND = 3  # unseen variants, below which more are ordered
MAX_PRACTICE_STOCK = 1000


def history(student: Enrolment, now: datetime) -> list[mastery.Evidence]:
    """Practice, and graded answers whose keys are released: mastery must not give a key away."""
    assessments = list(published(student.course).filter(attempts__student=student).distinct())
    releases = Releases(student.course, assessments, now) if assessments else None
    released = [a for a in assessments if releases and releases.of(a).keys]
    about = ("variant__version__question", "variant__version__topic", "credit")
    practised = student.practice.exclude(answered=None).order_by("-answered")
    slots = Slot.objects.filter(
        attempt__student=student, attempt__assessment__in=released, waiting=False, dropped=False
    )
    rows = [
        *practised.values_list("answered", *about)[:REMEMBERED],
        *slots.exclude(attempt__handed_in=None).values_list("attempt__handed_in", *about),
    ]
    return [mastery.Evidence(q, topic, float(credit)) for _, q, topic, credit in sorted(rows)]


def _offered(student: Enrolment, scope: str, seen: list[mastery.Evidence]) -> list[pools.Dealable]:
    sort, _, slug = scope.partition(":")
    if scope == WEAK:
        topics = Q(current__topic__in={evidence.topic for evidence in seen})
        found = mastery.to_review(pools.for_practice(student.course_id, topics), seen)
        if not found:
            raise Refused("You have no weak topic to review. Choose a unit to practise.")
        return found
    where = Q(current__unit=slug) if sort == "unit" else Q(current__topic=slug)
    if found := pools.for_practice(student.course_id, where):
        return found
    raise Refused("There are no practice questions here yet. Try again in a few seconds.")


def next_question(student: Enrolment, scope: str, now: datetime) -> PracticeAnswer:
    rng, seen = SystemRandom(), history(student, now)
    entry = mastery.choose(_offered(student, scope, seen), seen, rng)
    stock = len(entry.places)
    dealt = student.practice.filter(variant__version=entry.version).count()
    variants = pools.variant_ids(Pool.PRACTICE, [(entry.version, dealt % stock)])
    with transaction.atomic():
        if entry.generated and stock - dealt <= IN_HAND:
            more = min(MAX_PRACTICE_STOCK, 2 * stock + IN_HAND)
            pools.want(QuestionVersion.objects.filter(id=entry.version), Pool.PRACTICE, more)
        return student.practice.create(
            variant_id=variants[entry.version], seed=rng.getrandbits(62), scope=scope[:100]
        )


def answer(dealt: PracticeAnswer, raw: Raw, now: datetime) -> Reading:
    """Mark the answer, unless it is blank or unreadable, or the question is already answered."""
    check_size(raw)
    raw = storable(dict(raw))
    variant = dealt.variant.parsed
    reading = questions.read(variant, dealt.seed, raw)
    if not reading.problems and not reading.blank:
        marking = questions.mark(variant, dealt.seed, raw)
        PracticeAnswer.objects.filter(id=dealt.id, answered=None).update(
            raw=raw, credit=marking.credit, mistakes=mistakes_in(marking), answered=now
        )
    return reading
