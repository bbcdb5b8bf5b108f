"""Which variant each slot is marked by after a regrade."""

from collections.abc import Sequence

from courseware.attempts.models import Slot
from courseware.bank.models import Variant
from courseware.regrading.models import Regrade


def _same_question(regrade: Regrade, slots: Sequence[Slot]) -> dict[str, Variant]:
    """By identity. The corrected variant has no row until the switch."""
    if regrade.base:
        return {regrade.base.identity: Variant(data=regrade.corrected)}
    latest = Variant.objects.filter(
        version=regrade.question_latest_id, identity__in={slot.variant.identity for slot in slots}
    )
    return {variant.identity: variant for variant in latest.order_by("-id")}


def _before(done: Regrade, slots: Sequence[Slot]) -> list[Variant | None]:
    """What each had before. One that was dealt the corrected key since gets the old key too."""
    changes = done.slots.filter(slot__in=slots)
    old = dict(changes.values_list("slot", "old_variant"))
    variants = Variant.objects.in_bulk(set(old.values()))

    def before(slot: Slot) -> Variant | None:
        if slot.id in old:
            return variants[old[slot.id]]
        return done.base if slot.variant.data == done.corrected else slot.variant

    return [before(slot) for slot in slots]


def destinations(regrade: Regrade, slots: Sequence[Slot]) -> list[Variant | None]:
    """None for a slot that asked something else, so that its answer can't be carried over."""
    if regrade.action == Regrade.Action.DROP:
        return [slot.variant for slot in slots]
    if regrade.undoes:
        return _before(regrade.undoes, slots)
    same = _same_question(regrade, slots)
    return [same.get(slot.variant.identity) for slot in slots]
