from datetime import datetime, timedelta
from fractions import Fraction
from zoneinfo import ZoneInfo

import pytest
from django.forms.models import model_to_dict

from courseware.attempts.models import Attempt, Event, Slot
from courseware.prepared import Prepared, insert, together, update, updating
from tests.courseware import doing


def slots(attempt, state):
    return Slot.objects.filter(attempt=attempt, state=state).select_related("attempt__student")


def test_a_prepared_query_gives_what_the_orm_gives_for_each_set_of_values(world):
    prepared = Prepared(slots, int, str)
    attempts = [doing.sit(world.quiz, who, {1: None}) for who in (world.student, world.classmate)]
    for attempt in attempts:
        for state, count in [("blank", 2), ("complete", 1), ("' OR 1=1 --", 0)]:
            found, expected = prepared(attempt.id, state), slots(attempt.id, state)
            assert len(found) == count
            for ours, theirs in zip(found, expected, strict=True):
                assert model_to_dict(ours) == model_to_dict(theirs)
                assert model_to_dict(ours.attempt) == model_to_dict(theirs.attempt)
                assert ours.attempt.student == attempt.student
    assert prepared(10**30, "blank") == []


def test_a_prepared_query_compares_times_to_the_microsecond_in_any_zone(world):
    attempt = doing.start(world.quiz, world.student)
    begun = Prepared(lambda by: Attempt.objects.filter(started__lte=by), datetime)
    at = attempt.started.astimezone(ZoneInfo("Asia/Tokyo"))
    assert (begun(at), begun(at - timedelta(microseconds=1))) == ([attempt], [])


def test_prepared_writes_store_what_the_orm_reads_back(world):
    attempt = doing.start(world.quiz, world.student)
    insert(*(Event(attempt=attempt, what=what, at=attempt.started) for what in ("a'", "%s")))
    slot = attempt.slots.first()
    slot.raw, slot.flagged = {"a": "é"}, True
    update(slot, "raw")
    assert list(attempt.events.values_list("what", "at")) == [
        ("a'", attempt.started),
        ("%s", attempt.started),
    ]
    assert list(attempt.slots.values_list("raw", "flagged")[:2]) == [
        ({"a": "é"}, False),
        ({}, False),
    ]


def test_statements_sent_together_run_in_order_and_each_gives_its_own_rows(world):
    slot, read = doing.start(world.quiz, world.student).slots.first(), Prepared(slots, int, str)
    slot.state = "%s';"
    changed = read.given(slot.attempt_id, slot.state)
    assert together(changed, updating(slot, "state"), changed) == [[], [], [slot]]


@pytest.mark.parametrize("count", [1, 2, 501])
def test_any_number_of_rows_is_inserted_in_order_whatever_they_have_in_common(world, count):
    attempt = doing.start(world.quiz, world.student)
    insert(*[Event(attempt=attempt, what="alike", at=attempt.started)] * count)
    assert attempt.events.count() == count
    like = model_to_dict(attempt.slots.first(), exclude=["id", "attempt", "variant"])
    varying = [
        {
            "position": 4 + n,
            "raw": {"a": str(n)},
            "mistakes": ["slip"] * (n % 2),
            "saved": attempt.started if n % 2 else None,
            "override": Fraction(n, 3) if n else None,
            "flagged": bool(n % 2),
        }
        for n in range(count)
    ]
    variant = attempt.slots.first().variant
    insert(*(Slot(attempt=attempt, variant=variant, **like | own) for own in varying))
    assert list(attempt.slots.order_by("id").values(*like)[3:]) == [like | own for own in varying]
