"""Changing a rubric, and with it the mark of everyone it was applied to.

One transaction changes the rubric, flags the verdicts whose credit moves and sets their attempts
to wait, so no page shows an old mark as final. A few marks are recomputed there and then; more
go to a worker in small batches, which keeps the database free for anyone sitting an exam.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from hashlib import sha256

from django.db import transaction

from courseware import locks
from courseware.attempts.marking import retotal
from courseware.attempts.models import Attempt
from courseware.courses import audit
from courseware.courses.models import Enrolment
from courseware.exact import rounded
from courseware.jobs.models import Job, Priority
from courseware.jobs.queue import enqueue_once
from courseware.marking import rubrics, verdicts
from courseware.marking.models import Rubric, RubricItem, Verdict
from courseware.refusal import Refused

JOB = "follow_rubric"
BATCH = 5  # marks in one transaction


@dataclass(frozen=True)
class Edit:
    """A new item if it has no id. Without text, the item is removed."""

    id: int | None
    text: str
    share: Fraction


@dataclass(frozen=True)
class Preview:
    reached: int  # answers that have a changed item ticked
    up: list[int]  # ids of verdicts
    down: list[int]

    @property
    def moved(self) -> list[int]:
        return self.up + self.down


def preview(rubric: Rubric, edits: Sequence[Edit]) -> Preview:
    items = {item.id: item for item in rubric.items.all()}
    old = {item.id: item.share for item in items.values()}
    changed = {
        edit.id: edit.share if edit.text else Fraction(0)
        for edit in edits
        if edit.id in items and (edit.text, edit.share) != (items[edit.id].text, old[edit.id])
    }
    new, reached, up, down = old | changed, 0, list[int](), list[int]()
    standing = rubric.verdicts.filter(slot__waiting=False)
    for verdict, ticked, adjustment in standing.values_list("id", "ticked", "adjustment"):
        if changed.keys() & ticked:
            reached += 1
            was, now = (rubrics.credit(shares, ticked, adjustment) for shares in (old, new))
            if now != was:
                (up if now > was else down).append(verdict)
    return Preview(reached, up, down)


def stamp(edits: Sequence[Edit], effect: Preview) -> str:
    """Confirming a preview confirms these edits, with this effect, and no others."""
    seen = (list(edits), effect.reached, sorted(effect.up), sorted(effect.down))
    return sha256(repr(seen).encode()).hexdigest()[:16]


def _apply(rubric: Rubric, item: RubricItem | None, edit: Edit, out_of: Fraction) -> str:
    """Says what changed, if anything did."""
    new = f"“{edit.text}” ({rounded(edit.share * out_of)})"
    if item is None:
        if not edit.text:
            return ""
        rubric.items.create(text=edit.text, share=edit.share)
        return f"added {new}"
    old = f"“{item.text}” ({rounded(item.share * out_of)})"
    if not edit.text:
        item.delete()
        return f"removed {old}"
    if (edit.text, edit.share) == (item.text, item.share):
        return ""
    item.origin = item.origin if edit.text == item.text else None
    item.text, item.share = edit.text, edit.share
    item.save()
    return f"{old} became {new}"


@transaction.atomic
def change(by: Enrolment, rubric: Rubric, edits: Sequence[Edit], seen: int, why: str) -> Preview:
    """`seen` is the revision that the edits were made to."""
    locks.lock(rubric)
    rubric = Rubric.objects.get(id=rubric.id)
    if rubric.revision != seen:
        raise Refused(
            "Somebody else has changed this rubric, so nothing was saved. "
            "Open it again in a new tab to see their changes."
        )
    effect, items = preview(rubric, edits), rubric.items.in_bulk()
    out_of = rubrics.scale(rubric.first_slot, rubric.section)
    done = [_apply(rubric, items.get(edit.id), edit, out_of) for edit in edits]
    if rubric.items.count() > rubrics.MAX_ITEMS:
        raise Refused(f"A rubric holds at most {rubrics.MAX_ITEMS} items and comments.")
    if any(done):
        rubric.revision += 1
        rubric.save(update_fields=["revision"])
        Verdict.objects.filter(id__in=effect.moved).update(outdated=True)
        outdated = rubric.verdicts.filter(outdated=True)
        locks.lock_all(attempts := Attempt.objects.filter(id__in=outdated.values("slot__attempt")))
        attempts.exclude(handed_in=None).update(waiting=True)
        resume(rubric)
        what = f"Changed the rubric of {rubric.question} in {rubric.assessment}"
        summary = f"{'; '.join(filter(None, done))}. Marks changed: {len(effect.moved)}"
        audit.record(by, f"{what}: {summary}", why)
    return effect


@transaction.atomic
def resume(rubric: Rubric) -> None:
    if rubric.verdicts.filter(outdated=True).count() > BATCH:
        enqueue_once(JOB, [rubric.id], Priority.CONTENT)
    else:
        follow(rubric.id)


def is_following(changed: Iterable[Rubric]) -> bool:
    ids = [rubric.id for rubric in changed]
    return Job.objects.filter(kind=JOB, subject__in=ids, finished=None).exists()


def follow(rubric_id: int) -> None:
    """Bring one batch of marks into line with the rubric. Call it inside a transaction."""
    locks.lock_id(Rubric, rubric_id)
    rubric = Rubric.objects.get(id=rubric_id)
    shares = rubrics.shares_of(rubric)
    batch = list(rubric.verdicts.filter(outdated=True).select_related("slot")[:BATCH])
    locks.lock_all(Attempt.objects.filter(id__in=[verdict.slot.attempt_id for verdict in batch]))
    for verdict in batch:
        slot = verdicts.locked_slot(verdict.slot)
        if rubrics.stands(verdict, slot):
            credit = rubrics.credit(shares, verdict.ticked, verdict.adjustment)
            slot.awarded[str(verdict.section)] = str(credit)
            verdicts.settle(slot)
        else:
            retotal(slot.attempt)
    Verdict.objects.filter(id__in=[verdict.id for verdict in batch]).update(outdated=False)
