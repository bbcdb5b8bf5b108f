"""Students and staff all at once, in whatever order the threads happen to run."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from decimal import Decimal
from random import Random

import pytest
from django.db import connection
from django.utils import timezone

from courseware.assessments.windows import Allowance
from courseware.attempts import marking, saving, scheduling
from courseware.attempts.models import Answer, Attempt, Slot
from courseware.invigilation import conducting, passes
from courseware.jobs.runner import drain
from courseware.refusal import Refused
from tests.courseware import cast, doing

now = timezone.now


def act(world, rng, students):
    """One thing, chosen at random. Returns how many saves came to stand."""
    by, exam = world.course.enrolments.get(id=world.instructor.id), doing.fresh(world.exam)
    who = world.course.enrolments.get(id=rng.choice(students).id)
    attempt = who.attempts.last() or doing.start(exam, who)
    late = Answer.objects.filter(slot__attempt=attempt, outcome="late").last()
    if rng.random() < 0.4:
        text = f"0.{rng.choice([667, 500])}00{rng.getrandbits(40)}"
        return doing.answer(attempt, 2, text).outcome == "saved"
    choices = [
        lambda: doing.start(exam, who),
        lambda: doing.hand_in(attempt),
        lambda: conducting.hand_in(by, attempt, "Why", now()),
        lambda: conducting.reopen(by, attempt, 5, "Why", now()),
        lambda: conducting.add_time(by, exam.attempts.all(), 1, "Why", now()),
        lambda: conducting.announce(by, exam, None, str(rng.random()), now()),
        lambda: conducting.set_conditions(by, exam, now(), rng.random() < 0.5),
        lambda: passes.issue(by, exam, who, now()),
        lambda: late and saving.accept(by, late, "Why", now()),
        lambda: scheduling.change_rules(by, exam, True, now(), minutes=rng.randint(60, 90)),
        lambda: scheduling.extend(by, exam, who, Allowance(minutes=5), "Why", now()),
        lambda: scheduling.set_extra_time(by, who, Decimal(rng.randint(1, 3)), now()),
        lambda: doing.submit(world.lab, who, cast.STARTER, grade=False),
        lambda: cast.enrol(by.course, f"newcomer{rng.getrandbits(40)}"),
    ]
    rng.choice(choices)()
    return 0


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_a_crowd_meets_no_deadlock_loses_no_save_and_leaves_every_total_right(world):
    doing.set_rules(world, world.exam, attempts=None)
    students = [cast.enrol(world.course, f"student{n}") for n in range(3)]
    drain()

    def person(seed):
        rng, saved = Random(seed), 0
        try:
            for _ in range(80):
                with suppress(Refused):
                    saved += act(world, rng, students)
        finally:
            connection.close()
        return saved

    with ThreadPoolExecutor(8) as pool:
        saved = sum(pool.map(person, range(8)))
    assert Answer.objects.filter(outcome="saved").count() == saved > 0
    for slot in Slot.objects.filter(position=2):
        stood = list(slot.answers.filter(outcome__in=["saved", "accepted"]))
        assert (slot.revision, slot.raw) == (len(stood), stood[-1].raw if stood else {})
    for attempt in Attempt.objects.exclude(handed_in=None):
        assert attempt.share == marking.share_of(attempt.slots.all())
