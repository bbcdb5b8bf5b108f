"""What an assessment asks. When it is open, and its other rules, belong to attempts.scheduling."""

from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import ProtectedError
from pydantic import ValidationError

from courseware import locks
from courseware.assessments import declaring, loading, sharing
from courseware.assessments.models import Assessment
from courseware.assessments.planning import declarations, stock_of
from courseware.assessments.supply import stock_up
from courseware.assessments.worth import require_same_worth
from courseware.attempts import ending
from courseware.attempts.timing import follow_timetable
from courseware.bank.versions import digest_of
from courseware.courses import audit
from courseware.courses.models import Enrolment
from courseware.editing.turns import free_slug, require_unchanged
from courseware.refusal import Refused
from grader.authoring import assessment as declared
from grader.authoring.references import unmet
from grader.questions.faults import faults_of

EDITED = {"title", "purpose", "unit", "instructions", "sections", "items"}


def stamp(row: Assessment | None) -> str:
    return digest_of(declaring.declaration(row).model_dump(include=EDITED)) if row else ""


def _sentences(faults: list[tuple[str, str]]) -> str:
    places = (
        (key.replace("s[", " ").replace("]", "").replace(".", ", "), why) for key, why in faults
    )
    texts = (f"{place}: {why}." if place else f"{why}." for place, why in places)
    return " ".join(text[0].upper() + text[1:] for text in texts)


@transaction.atomic
def save(by: Enrolment, slug: str, seen: str, edited: dict[str, Any], now: datetime) -> str:
    """No slug makes a new assessment, which students can't see yet."""
    course = loading.lock(by.course)
    locks.lock_all(named := course.assessments.filter(slug=slug))
    row = named.first()
    require_unchanged(seen, stamp(row))
    taken = set(course.assessments.values_list("slug", flat=True))
    slug = slug or free_slug(edited["title"], taken, "assessment")
    if not edited["items"]:
        raise Refused("Add at least one question, draw, task or criterion.")
    try:
        old = dict(declaring.declaration(row)) if row else {}
        spec = declared.Assessment(**old | edited | {"slug": slug})
    except ValidationError as error:
        raise Refused(_sentences([fault[:2] for fault in faults_of(error)])) from error
    if faults := list(unmet(spec, stock_of(course))):
        raise Refused(_sentences(faults))
    if empty := set(range(1, len(spec.sections) + 1)) - {item.section for item in spec.items}:
        raise Refused(f"Section {min(empty)} has no item.")
    others = declarations(course)
    if not spec.ladder and any(each.ladder for each in sharing.linked(spec, others)):
        spec = spec.model_copy(update={"ladder": True})
    sharing.require_one_ladder(spec, others)
    if row:
        require_same_worth(row, spec)
        ending.expire_overdue(row.attempts.all(), now)
    stored = declaring.store(course, spec)
    follow_timetable(course, stored.attempts.all(), now)
    stock_up(course)
    audit.record(by, f"{'Edited' if row else 'Assembled'} {spec.title}")
    return slug


@transaction.atomic
def delete(by: Enrolment, slug: str, seen: str) -> None:
    locks.lock_all(named := loading.lock(by.course).assessments.filter(slug=slug))
    if (row := named.first()) is None:
        raise Refused("It has been deleted already.")
    require_unchanged(seen, stamp(row))
    try:
        row.delete()
    except ProtectedError as error:
        raise Refused("It has work, sittings or extensions to keep. Hide it instead.") from error
    audit.record(by, f"Deleted {row}")
