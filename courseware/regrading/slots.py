"""Regrading a question: new marks are staged beside the slots, and copied over in one switch.

Each staged row holds a stamp of all that it was worked out from, which the database computes. So
the switch can find, with one query, every slot that was saved, marked, handed in or dealt since.
It works those few out again while it holds the lock, and then copies the lot with two UPDATEs. A
save before the switch is therefore marked again, and one after it meets the new variant.
"""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import (
    BigIntegerField,
    Exists,
    Func,
    OuterRef,
    QuerySet,
    Subquery,
    TextField,
    Value,
)
from django.db.models.functions import Cast, Coalesce

from courseware import locks
from courseware.attempts.marking import add_up, mark_slot, retotal
from courseware.attempts.models import Attempt, Slot
from courseware.bank.models import Variant
from courseware.jobs.queue import Lease
from courseware.regrading import keys
from courseware.regrading.dealt import slots_of
from courseware.regrading.destinations import destinations
from courseware.regrading.models import Regrade, SlotChange
from courseware.regrading.redrawing import redraw
from courseware.regrading.standing import Behind

BATCH = 100
IN_SWITCH = 20  # slots that the switch itself may work out again
_OF_SLOT = ("revision", "variant", "credit", "awarded", "override", "dropped")
_OF_ATTEMPT = ("attempt__handed_in", "attempt__share", "attempt__waiting")
_STAGED = [field.name for field in SlotChange._meta.fields if field.name not in ("id", "regrade")]


def _slots(regrade: Regrade) -> QuerySet[Slot]:
    assert regrade.assessment
    assert regrade.question
    return slots_of(regrade.assessment, regrade.question)


def _stamp(regrade: Regrade) -> Func:
    """It counts the assessment's regrades too: one of another question changes what adds up."""
    others = Regrade.objects.filter(assessment=regrade.assessment_id, applied__isnull=False)
    texts = (
        Coalesce(Cast(column, TextField()), Value(""), output_field=TextField())
        for column in (*_OF_SLOT, *_OF_ATTEMPT)
    )
    # Not Concat, which nests each pair in brackets until SQLite's parser gives up.
    joined = {"template": "(%(expressions)s)", "arg_joiner": " || '|' || "}
    return Func(Value(str(others.count())), *texts, output_field=TextField(), **joined)


def _stale(regrade: Regrade) -> list[int]:
    staged = regrade.slots.filter(slot=OuterRef("id"), stamp=OuterRef("stamp"))
    slots = _slots(regrade).alias(stamp=_stamp(regrade)).filter(~Exists(staged))
    return list(slots.values_list("id", flat=True))


def _siblings(slots: Sequence[Slot]) -> dict[int, list[Slot]]:
    """The other slots of each attempt that has a total."""
    ended = [slot.attempt_id for slot in slots if slot.attempt.handed_in]
    others = Slot.objects.filter(attempt__in=ended).exclude(id__in=[slot.id for slot in slots])
    found = defaultdict(list)
    for other in others.only("attempt", "points", "credit", "waiting", "override", "dropped"):
        found[other.attempt_id].append(other)
    return found


def _change(regrade: Regrade, slot: Slot, to: Variant | None, others: list[Slot]) -> SlotChange:
    attempt, old_variant, old_share = slot.attempt, slot.variant_id, slot.attempt.share
    if regrade.action == Regrade.Action.DROP:
        slot.dropped = regrade.undoes_id is None
    elif to and to.id != old_variant:
        slot.variant = to
        mark_slot(slot, attempt.wrong_penalty)
    if attempt.handed_in:
        add_up(attempt, [slot, *others])
    return SlotChange(
        regrade=regrade,
        slot_id=slot.id,
        attempt_id=attempt.id,
        stamp=slot.stamp,  # type: ignore[attr-defined]
        old_variant_id=old_variant,
        old_share=old_share,
        variant_id=slot.variant_id,
        credit=slot.credit,
        waiting=slot.waiting,
        mistakes=slot.mistakes,
        dropped=slot.dropped,
        share=attempt.share,
        attempt_waiting=attempt.waiting,
        stranded=to is None,
        by_hand=slot.override is not None or bool(slot.awarded),
    )


def _changes(regrade: Regrade, ids: Sequence[int]) -> list[SlotChange]:
    stamped = Slot.objects.filter(id__in=ids).annotate(stamp=_stamp(regrade))
    slots = list(stamped.select_related("attempt").prefetch_related("variant"))
    others = _siblings(slots)
    return [
        _change(regrade, slot, to, others[slot.attempt_id])
        for slot, to in zip(slots, destinations(regrade, slots), strict=True)
    ]


def _store(changes: list[SlotChange]) -> None:
    SlotChange.objects.bulk_create(
        changes, update_conflicts=True, unique_fields=["regrade", "slot"], update_fields=_STAGED
    )


def _stage(regrade: Regrade, lease: Lease, ids: Sequence[int], done: float) -> None:
    for start in range(0, len(ids), BATCH):
        changes = _changes(regrade, ids[start : start + BATCH])
        with lease.batch(done + (1 - done) * start / len(ids)):
            _store(changes)


def stage(regrade: Regrade, lease: Lease) -> float:
    """Work out every slot afresh. Returns the share that is done."""
    if (done := redraw(regrade, lease)) < 1:
        return done
    _stage(regrade, lease, list(_slots(regrade).values_list("id", flat=True)), lease.job.progress)
    return 1


def catch_up(regrade: Regrade, lease: Lease) -> float:
    _stage(regrade, lease, _stale(regrade), 1)
    return 1


def lock(regrade: Regrade) -> None:
    """Hold off starts, saves, marking and hand-ins."""
    assert regrade.assessment
    assert regrade.question
    locks.lock(regrade.question, regrade.assessment)
    locks.lock_all(regrade.assessment.attempts.all())


def switch(regrade: Regrade) -> None:
    if stale := _stale(regrade):
        if len(stale) > IN_SWITCH:
            raise Behind
        _store(_changes(regrade, stale))
    made = keys.store(regrade).id if regrade.corrected else None
    if regrade.undoes:
        keys.take_back(regrade)
    mine = regrade.slots.filter(slot=OuterRef("id"))
    columns = {c: Subquery(mine.values(c)) for c in ("credit", "waiting", "mistakes", "dropped")}
    variant = Coalesce(Subquery(mine.values("variant")), made, output_field=BigIntegerField())
    Slot.objects.filter(id__in=regrade.slots.values("slot")).update(variant=variant, **columns)
    mine = regrade.slots.filter(attempt=OuterRef("id"))
    Attempt.objects.filter(id__in=regrade.slots.values("attempt")).update(
        share=Subquery(mine.values("share")), waiting=Subquery(mine.values("attempt_waiting"))
    )


def settle(regrade: Regrade, lease: Lease) -> None:
    """Add up again the totals that can hide a last-moment change to another question's mark.

    One is a total held at zero by negative marking, the other one that was waiting for this slot.
    """
    floored = regrade.slots.filter(old_share=0).exclude(attempt__wrong_penalty=0)
    doubtful = floored | regrade.slots.filter(waiting=True)
    for attempt in list(Attempt.objects.filter(id__in=doubtful.values("attempt"))):
        with lease.batch():
            retotal(attempt)
