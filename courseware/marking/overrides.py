"""Points that staff set for one question of an attempt, whatever its answer earned."""

from datetime import datetime
from fractions import Fraction

from django.db import transaction

from courseware.attempts.marking import retotal
from courseware.attempts.models import Event, Slot
from courseware.courses import audit
from courseware.courses.models import Enrolment
from courseware.exact import rounded
from courseware.marking.verdicts import KEPT, locked_slot
from courseware.refusal import Refused


@transaction.atomic
def set_points(
    by: Enrolment, slot: Slot, points: Fraction | None, seen: str, why: str, now: datetime
) -> None:
    """None takes the override back. `seen` is the override that the form showed, as text."""
    slot = locked_slot(slot)
    if not slot.attempt.handed_in:
        raise Refused("Points can be set once the attempt has been handed in.")
    if seen != str(slot.override):
        stands = f"It now has {rounded(slot.earned)}."
        raise Refused(f"Somebody else has just changed these points. {stands} {KEPT}")
    if points is not None and not 0 <= points <= slot.points:
        raise Refused(f"Give from 0 to {rounded(slot.points, 4)} points.")
    if points == slot.override:
        return
    before, slot.override = slot.earned, points
    slot.save(update_fields=["override"])
    retotal(slot.attempt)
    verb = "took back the override of" if points is None else "overrode"
    change = f"from {rounded(before)} to {rounded(slot.earned)} points"
    what = f"{verb} question {slot.position}"
    Event.objects.create(attempt=slot.attempt, what=f"{by} {what}, {change}: {why}", at=now)
    whose = f"of {slot.attempt.assessment} for {slot.attempt.student}"
    audit.record(by, f"{what.capitalize()} {whose}, {change}", why)
