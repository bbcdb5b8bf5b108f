"""Making one student of two. It moves work between places in a course, and touches no password.

Whatever points at the spare place is found by walking the model's relations, so work that a new
app records moves too. Attempts are numbered again in the order they were started. Where only one
row is allowed and both have one, the spare's stays on its place, which is dropped and kept.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import F, ManyToOneRel, QuerySet

from courseware import locks
from courseware.accounts.models import SignInCode
from courseware.assessments.models import Extension
from courseware.attempts.models import Attempt
from courseware.courses import audit
from courseware.courses.models import Course, Enrolment
from courseware.gradebook.models import LockedMark
from courseware.grading.models import Submission
from courseware.refusal import Refused
from courseware.rosters import listed, uploads
from courseware.rosters.models import Listing
from courseware.rosters.removal import forget_unused

Pair = tuple[Enrolment, Enrolment]  # the place to keep, and the spare
ASIDE = 1_000_000  # above any attempt's number


def _pointing_at(ids: list[int]) -> Iterator[tuple[QuerySet[Any], str]]:
    """Rows of each model that names one of these places, and the field that does."""
    for relation in Enrolment._meta.get_fields(include_hidden=True):
        if isinstance(relation, ManyToOneRel):  # one-to-one and many-to-many tables too
            name, model = relation.field.attname, relation.field.model
            yield model._base_manager.filter(**{f"{name}__in": ids}), name


def _held(course: Course, pairs: Sequence[Pair]) -> list[Pair]:
    """The same places as they are now, once nobody can add to their work or change their teams."""
    ids = {place.id for pair in pairs for place in pair}
    locks.lock_all(course.assessments.all())
    locks.lock_all(places := Enrolment.objects.filter(id__in=ids))
    locks.lock_all(Attempt.objects.filter(student__in=ids))
    found = places.select_related("user").in_bulk()
    if len(found) < len(ids):
        raise Refused("One of them has been merged already.")
    return [(found[kept.id], found[spare.id]) for kept, spare in pairs]


def _check(by: Enrolment, pairs: Sequence[Pair]) -> None:
    places = [place for pair in pairs for place in pair]
    if len({place.id for place in places}) < len(places):
        raise Refused("Someone was chosen twice. Choose one match for each person.")
    if any(place.is_staff or place.course_id != by.course_id for place in places):
        raise Refused("Only two students of this course can be merged.")
    under_way = Attempt.objects.filter(student__in=places, handed_in=None)
    open_to = defaultdict(set)
    for student, assessment in under_way.values_list("student", "assessment"):
        open_to[student].add(assessment)
    timed = set(under_way.filter(timed=True).values_list("student", flat=True))
    for kept, spare in pairs:
        if spare.id in timed or open_to[kept.id] & open_to[spare.id]:
            raise Refused(f"{spare} has an attempt under way. Merge them once it is handed in.")


def _check_locks(pairs: Sequence[Pair]) -> None:
    """A locked mark may gain a roster row, but no work, and it never passes to someone else."""
    ids = [place.id for pair in pairs for place in pair]
    locked = set(LockedMark.objects.filter(student__in=ids).values_list("student", flat=True))
    holding = {
        spare
        for rows, name in _pointing_at([spare.id for _, spare in pairs] if locked else [])
        if rows.model is not Listing
        for spare in rows.values_list(name, flat=True)
    }
    for kept, spare in pairs:
        if spare.id in locked or (kept.id in locked and spare.id in holding):
            whose = spare if spare.id in locked else kept
            name = f"{whose} ({whose.user.username})"
            raise Refused(f"The final mark of {name} is locked. Unlock it first.")


def _join_attempts(kept: int, spare: int) -> None:
    both = Attempt.objects.filter(student__in=(kept, spare))
    attempts = list(both.order_by("started", "id"))
    both.update(number=F("id") + ASIDE, student=kept)
    counts: dict[int, int] = defaultdict(int)
    for attempt in sorted(attempts, key=lambda each: each.handed_in is None):  # the open one last
        counts[attempt.assessment_id] += 1
        both.filter(id=attempt.id).update(number=counts[attempt.assessment_id])


def _join_picks(kept: int, spare: int) -> None:
    """A team's pick is its other members' too, so only one made alone gives way."""
    picks = Submission.objects.filter(picked=True)
    for loser, winner in ((spare, kept), (kept, spare)):
        for same in picks.filter(student=winner).values("assessment", "task", "attempt"):
            picks.filter(student=loser, team=None, **same).update(picked=False)


def _join_extensions(kept: int, spare: int) -> None:
    for other in Extension.objects.filter(student=spare):
        if own := Extension.objects.filter(student=kept, assessment=other.assessment_id).first():
            own.minutes = max(own.minutes, other.minutes)
            own.attempts = max(own.attempts, other.attempts)
            if own.sitting_id == other.sitting_id:
                own.closes = max(filter(None, (own.closes, other.closes)), default=None)
            own.save()


def _join_listings(into: dict[int, int]) -> None:
    found = Listing.objects.filter(enrolment__in=[*into, *into.values()])
    joined: dict[int, Listing] = {}
    for row in found.order_by("id"):  # so the later roster's word stands
        place = into.get(row.enrolment_id, row.enrolment_id)
        old = joined.get(place, row)
        entry = replace(old.entry, **row.entry.given)
        joined[place] = Listing(enrolment_id=place, keys=old.keys | row.keys, **asdict(entry))
    found.delete()
    Listing.objects.bulk_create(joined.values())


_SETTLE_FIRST = {Attempt: _join_attempts, Submission: _join_picks, Extension: _join_extensions}


def _move(into: dict[int, int]) -> dict[int, set[str]]:
    """Returns what each spare place still holds, if anything."""
    holding = defaultdict(set)
    for rows, name in _pointing_at(list(into)):
        found = list(rows.values_list("pk", name))
        if settle := _SETTLE_FIRST.get(rows.model):
            for spare in {spare for _, spare in found}:
                settle(into[spare], spare)
        for key, spare in found:
            try:
                with transaction.atomic():
                    rows.model._base_manager.filter(pk=key).update(**{name: into[spare]})
            except IntegrityError:
                holding[spare].add(str(rows.model._meta.verbose_name))
    return holding


@transaction.atomic
def merge(by: Enrolment, pairs: Sequence[Pair]) -> None:
    """`by` is an instructor, or the student who has shown that both places are theirs."""
    uploads.check_idle(by.course)
    pairs = _held(by.course, pairs)
    _check(by, pairs)
    _check_locks(pairs)
    into = {spare.id: kept.id for kept, spare in pairs}
    places = by.course.enrolments
    _join_listings(into)
    holding = _move(into)
    for kept, spare in pairs:
        if spare.time_factor > kept.time_factor or spare.active > kept.active:
            longer, active = max(kept.time_factor, spare.time_factor), kept.active or spare.active
            places.filter(id=kept.id).update(time_factor=longer, active=active)
        names = f"{spare} ({spare.user.username}) into {kept} ({kept.user.username})"
        left = ", ".join(sorted(holding.get(spare.id, ())))
        why = left and f"Both had one of these, so the duplicate keeps its own: {left}."
        audit.record(by, f"Merged {names}", why)
    users = [spare.user_id for _, spare in pairs]
    SignInCode.objects.filter(user__in=users, course_id=by.course_id).delete()
    places.filter(id__in=into).update(active=False)
    unopened = {spare.id for _, spare in pairs if not spare.user.has_usable_password()}
    places.filter(id__in=unopened - holding.keys()).delete()
    forget_unused(users)
    if by.is_instructor:
        listed.copy_to_accounts(by, listed.listings(by.course).filter(enrolment__in=into.values()))
