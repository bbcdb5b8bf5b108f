"""Which topics a course teaches, and when each unit opens."""

from collections.abc import Collection, Mapping
from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet

from courseware import locks
from courseware.assessments import declaring, loading
from courseware.assessments.models import Assessment, Purpose
from courseware.assessments.planning import stock_of
from courseware.assessments.supply import stock_up
from courseware.assessments.worth import require_same_worth
from courseware.attempts import scheduling
from courseware.bank.versions import digest_of
from courseware.courses import audit
from courseware.courses.models import Course, Enrolment
from courseware.editing.models import Trimming
from courseware.editing.turns import require_unchanged
from courseware.refusal import Refused
from grader.authoring import assessment as declared
from grader.authoring.references import Stock, unmet

TRIMMED = {"items", "published"}


def stamp(course: Course) -> str:
    return digest_of(sorted(course.skipped_topics))


def _trim(course: Course, row: Assessment, stock: Stock) -> str:
    """Returns what became of it, if anything."""
    whole = spec = declaring.declaration(row)
    last = Trimming.objects.filter(assessment=row).first()
    if last and last.after["items"] == spec.model_dump(mode="json")["items"]:
        undone = {k: v for k, v in last.before.items() if v != last.after[k]}
        restored = declared.Assessment(**dict(spec) | undone)
        whole = spec if any(unmet(restored, stock)) else restored
    trimmed = declaring.without_topics(whole, course.skipped_topics, stock)
    if trimmed == spec:
        return ""
    hidden = spec.published and not trimmed.published
    try:
        require_same_worth(row, trimmed.model_copy(update={"items": ()}) if hidden else trimmed)
    except Refused:
        if whole != spec and declaring.without_topics(spec, course.skipped_topics, stock) == spec:
            return ""  # it was started in its shorter form, and stays so
        raise Refused(
            f"Students have started {row}, which can't keep its points without these topics. "
            "Give its draws other topics first."
        ) from None
    stored = declaring.store(course, trimmed)
    before, after = (each.model_dump(mode="json", include=TRIMMED) for each in (whole, trimmed))
    Trimming.objects.update_or_create(assessment=row, defaults={"before": before, "after": after})
    if hidden:
        return f"{row} is hidden, as it has nothing left to ask."
    return f"{row} now has {stored.question_count} question{'s' * (stored.question_count != 1)}."


@transaction.atomic
def skip_topics(by: Enrolment, skipped: Collection[str], seen: str) -> list[str]:
    """Take these topics out of practice and of every draw. Returns the effect on assessments."""
    course = loading.lock(by.course)
    require_unchanged(seen, stamp(course))
    locks.lock_all(assessments := course.assessments.order_by("id"))
    stock = stock_of(course)
    course.skipped_topics = sorted(set(skipped) & set(stock.topics))
    course.save(update_fields=["skipped_topics"])
    effects = [_trim(course, row, stock) for row in assessments.select_related("unit")]
    stock_up(course)
    audit.record(by, f"Set the topics not taught: {', '.join(course.skipped_topics) or 'none'}")
    return list(filter(None, effects))


def weekly_work(course: Course) -> QuerySet[Assessment]:
    """What follows its unit's times. An exam keeps its own."""
    return course.assessments.exclude(purpose=Purpose.EXAM).exclude(unit=None)


@transaction.atomic
def schedule(
    by: Enrolment, times: Mapping[int, Mapping[str, datetime | None]], now: datetime
) -> None:
    """For a unit's id, when it `opens`, or when its work `closes`, or both."""
    locks.lock(by.course)
    locks.lock_all(weekly_work(by.course).filter(unit__in=times))
    for unit in by.course.units.filter(id__in=times).defer("note", "images"):
        if "opens" in times[unit.id]:
            unit.opens = times[unit.id]["opens"]
            unit.save(update_fields=["opens"])
        for work in weekly_work(by.course).filter(unit=unit):
            try:
                scheduling.change_rules(by, work, work.published, now, **times[unit.id])
            except Refused as refusal:
                raise Refused(f"{work}: {refusal}. Nothing was changed.") from refusal
        audit.record(by, f"Scheduled the unit {unit}")
