"""An instructor's changes to when work is open. Attempts under way follow them."""

from datetime import datetime
from decimal import Decimal
from typing import Any

from django.db import transaction
from pydantic import ValidationError

from courseware.assessments.models import Assessment, Extension, Sitting
from courseware.assessments.supply import require_content, stock_up
from courseware.assessments.windows import Allowance
from courseware.attempts import ending
from courseware.attempts.models import Attempt
from courseware.attempts.release import PARTS
from courseware.attempts.timing import follow_timetable
from courseware.courses import audit
from courseware.courses.models import Enrolment, Role
from courseware.locks import lock, lock_all
from courseware.refusal import Refused
from grader.authoring.assessment import Policy

CLOSES_FIRST = "The closing time must come after the opening time."
MAX_SITTINGS = 500  # of an exam
YEARS = range(2000, 2200)  # far from where adding late days or extra time would overflow


def _refuse_far(*moments: datetime | None) -> None:
    if any(moment and moment.year not in YEARS for moment in moments):
        raise Refused(f"Give a year from {YEARS[0]} to {YEARS[-1]}.")


@transaction.atomic
def change_rules(
    by: Enrolment, assessment: Assessment, published: bool, now: datetime, **rules: Any
) -> None:
    _refuse_far(rules.get("opens"), rules.get("closes"))
    lock(by.course, assessment)
    ending.hold_under_way(assessment.attempts.all(), now)
    old = Assessment.objects.get(id=assessment.id)
    if published and not old.published:
        require_content(old)
    try:
        policy = Policy(**dict(old.policy) | rules)
    except ValidationError as error:
        raise Refused(
            error.errors()[0]["msg"].removeprefix("Value error, ").capitalize()
        ) from error
    changed = [key.replace("_", " ") for key, value in policy if value != getattr(old.policy, key)]
    changed += ["published" if published else "hidden"] * (published != old.published)
    assessment.policy, assessment.published = policy, published
    assessment.rules = policy.model_dump(mode="json")
    assessment.save(update_fields=["rules", "published"])
    follow_timetable(by.course, assessment.attempts.all(), now)
    stock_up(by.course)
    if changed:
        audit.record(by, f"Changed {assessment}: {', '.join(changed)}")


def _refuse_sittings(assessment: Assessment) -> None:
    if assessment.sittings.exists():
        raise Refused("This exam opens and closes by its sittings. Change their times instead.")


def open_now(by: Enrolment, assessment: Assessment, now: datetime) -> None:
    _refuse_sittings(assessment)
    opens, closes = assessment.policy.opens, assessment.policy.closes
    opens = opens and min(opens, now)
    change_rules(
        by, assessment, True, now, opens=opens, closes=closes if closes and closes > now else None
    )


def close_now(by: Enrolment, assessment: Assessment, now: datetime) -> None:
    """Extensions, extra time and late windows still run from this closing time."""
    _refuse_sittings(assessment)
    opens, closes = assessment.policy.opens, assessment.policy.closes
    if opens and opens >= now:
        raise Refused("It has not opened yet. To keep it from students, hide it in its settings.")
    change_rules(by, assessment, assessment.published, now, closes=min(closes or now, now))


@transaction.atomic
def set_released(by: Enrolment, assessment: Assessment, part: str, released: bool) -> None:
    if part not in PARTS:
        raise Refused("Only marks, keys and solutions can be released.")
    lock(assessment)
    parts = set(Assessment.objects.get(id=assessment.id).released)
    assessment.released = sorted(parts | {part} if released else parts - {part})
    assessment.save(update_fields=["released"])
    audit.record(by, f"{'Released' if released else 'Took back'} the {part} of {assessment}")


@transaction.atomic
def set_extra_time(by: Enrolment, student: Enrolment, factor: Decimal, now: datetime) -> None:
    if factor != student.time_factor:
        lock(student)
        ending.hold_under_way(student.attempts.all(), now)
        student.time_factor = factor
        student.save(update_fields=["time_factor"])
        follow_timetable(by.course, student.attempts.all(), now)
        audit.record(by, f"Set the standing extra time of {student} to ×{factor}")


@transaction.atomic
def extend(
    by: Enrolment,
    assessment: Assessment,
    student: Enrolment,
    allowance: Allowance,
    why: str,
    now: datetime,
    sitting: Sitting | None = None,
) -> None:
    """Replace the student's extension. An empty allowance takes it away."""
    _refuse_far(allowance.closes)
    opens = (sitting or assessment.policy).opens
    if opens and allowance.closes and allowance.closes <= opens:
        raise Refused(CLOSES_FIRST)
    attempts = Attempt.objects.filter(assessment=assessment, student=student)
    lock(assessment, student)
    ending.hold_under_way(attempts, now)
    granted = {
        "closes": allowance.closes,
        "minutes": allowance.minutes,
        "attempts": allowance.attempts,
    }
    Extension.objects.filter(assessment=assessment, student=student).delete()
    if any(granted.values()):
        Extension.objects.create(assessment=assessment, student=student, sitting=sitting, **granted)
    follow_timetable(by.course, attempts, now)
    audit.record(by, f"Changed the extension of {student} for {assessment}", why)


def _keep_first_holding(exam: Assessment, resit: Sitting, now: datetime) -> None:
    """An exam that students sat by its own times becomes a sitting, so a resit comes on top."""
    policy = Assessment.objects.get(id=exam.id).policy
    if exam.sittings.exists():
        return
    attempts = exam.attempts.all()
    sat = list(attempts.filter(student__role=Role.STUDENT).only("started", "handed_in", "deadline"))
    if not sat:
        if policy.closes and policy.closes > now and not resit.everyone:
            raise Refused(
                "Sittings replace the exam's own times, so the rest of the class would be shut "
                "out. Add their sitting first, or clear the closing time in the rules."
            )
        return
    under_way = [each.deadline or resit.closes for each in sat if not each.handed_in]
    first = exam.sittings.create(
        title="First sitting",
        opens=policy.opens or min(each.started for each in sat),
        closes=policy.closes or max(now, resit.opens, *under_way),
    )
    for rows in (attempts, exam.extensions.all(), exam.papers.all()):
        rows.update(sitting=first)


@transaction.atomic
def save_sitting(
    by: Enrolment, sitting: Sitting, candidates: list[Enrolment], now: datetime
) -> None:
    _refuse_far(sitting.opens, sitting.closes)
    if sitting.closes <= sitting.opens:
        raise Refused(CLOSES_FIRST)
    attempts = sitting.assessment.attempts.all()
    lock(sitting.assessment)
    if not sitting.pk and sitting.assessment.sittings.count() >= MAX_SITTINGS:
        raise Refused(f"An exam has at most {MAX_SITTINGS:,} sittings. Add candidates to one.")
    lock_all(attempts)  # the ended too, which may be given a sitting
    ending.expire_overdue(attempts, now)
    _keep_first_holding(sitting.assessment, sitting, now)
    sitting.save()
    sitting.candidates.set(candidates)
    follow_timetable(by.course, attempts, now)
    audit.record(by, f"Set the sitting {sitting} of {sitting.assessment}")
