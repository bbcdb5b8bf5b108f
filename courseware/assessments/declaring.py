"""An assessment's rows to and from its declaration, the form that a course folder holds."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from django.db import transaction
from django.db.models.functions import Length

from courseware.assessments.models import Assessment, Item
from courseware.courses.models import Course
from courseware.locks import lock_all
from courseware.refusal import Refused
from grader.authoring import assessment as declared
from grader.authoring.draws import share_out
from grader.authoring.references import POOLS, Stock

MAX_ASSESSMENTS = 2_000  # of a course: as many as one folder can hold
MAX_INSTRUCTIONS = 100_000


def declaration(assessment: Assessment, rows: Iterable[Item] = ()) -> declared.Assessment:
    items = tuple(
        declared.Item(
            question=item.question.slug if item.question else None,
            topics=item.topics,
            count=item.count,
            task=item.task.slug if item.task else None,
            points=item.points,
            section=item.section + 1,
            criterion=item.criterion or None,
            individual=item.individual,
        )
        for item in rows or assessment.items.select_related("question", "task")
    )
    return declared.Assessment(
        **dict(assessment.policy),
        slug=assessment.slug,
        title=assessment.title,
        purpose=assessment.purpose,
        unit=assessment.unit.slug if assessment.unit else None,
        instructions=assessment.instructions,
        published=assessment.published,
        items=items,
    )


def merged(
    row: Assessment, incoming: declared.Assessment, overwrite: bool = False
) -> tuple[declared.Assessment, list[str], list[str]]:
    """Take from a folder only what it changed since it was last loaded.

    Returns the outcome, the keys that change, and the keys that keep a value set in the browser
    although the folder changed them too.
    """
    ours = dict(declaration(row))
    base = dict(declared.Assessment.model_validate(row.loaded)) if row.loaded else {}
    differing = [k for k, value in incoming if value != ours[k] and (k, value) not in base.items()]
    changes = [key for key in differing if overwrite or (key, ours[key]) in base.items()]
    kept = [key for key in differing if key not in changes]
    outcome = declared.Assessment(**ours | {key: getattr(incoming, key) for key in changes})
    return outcome, changes, kept


def without_topics(
    spec: declared.Assessment, skipped: Collection[str], stock: Stock
) -> declared.Assessment:
    """Its draws from the other topics alone, each cut to what those can supply.

    With nothing left to ask, it is hidden and otherwise unchanged.
    """
    if not any(topic in skipped for item in spec.items for topic in item.topics):
        return spec
    named = {item.question for item in spec.items}
    spare = [
        question
        for question in stock.questions.values()
        if question and question.use in POOLS[spec.purpose] and question.slug not in named
    ]
    topics = [tuple(t for t in item.topics if t not in skipped) for item in spec.items]
    fitting = [[q.slug for q in spare if q.topic in taught] for taught in topics]
    places = [n for n, item in enumerate(spec.items) if item.topics for _ in range(item.count)]
    given = share_out([fitting[n] for n in places])
    met = [n for n, slug in zip(places, given, strict=True) if slug]
    items = tuple(
        item.model_copy(update={"topics": topics[n], "count": met.count(n)}) if n in met else item
        for n, item in enumerate(spec.items)
        if n in met or not item.topics
    )
    return spec.model_copy(update={"items": items} if items else {"published": False})


def check_limits(course: Course, specs: Sequence[declared.Assessment]) -> None:
    """Of storing these. What is over a limit already may stay, and may still be changed."""
    lengths = dict(course.assessments.values_list("slug", Length("instructions")))
    new = {spec.slug for spec in specs} - lengths.keys()
    if new and len(lengths) + len(new) > MAX_ASSESSMENTS:
        raise Refused(f"A course holds at most {MAX_ASSESSMENTS:,} assessments, hidden or not.")
    for spec in specs:
        if len(spec.instructions) > MAX_INSTRUCTIONS >= lengths.get(spec.slug, 0):
            raise Refused(
                f"The instructions of the assessment {spec.slug} have "
                f"{len(spec.instructions):,} characters, and may have {MAX_INSTRUCTIONS:,}."
            )


def store(course: Course, spec: declared.Assessment) -> Assessment:
    """Call it holding the course's lock."""
    check_limits(course, [spec])
    return write(course, spec)


@transaction.atomic
def write(course: Course, spec: declared.Assessment, **more: Any) -> Assessment:
    """For a load, whose plan has checked the limits."""
    stored = course.assessments.filter(slug=spec.slug)
    lock_all(stored)
    assessment = stored.first() or Assessment(course=course, slug=spec.slug)
    fields = {
        "title": spec.title,
        "purpose": spec.purpose,
        "unit": course.units.get(slug=spec.unit) if spec.unit else None,
        "instructions": spec.instructions,
        "published": spec.published,
        "rules": spec.model_dump(mode="json", include=set(declared.Policy.model_fields)),
    }
    for name, value in (fields | more).items():
        setattr(assessment, name, value)
    assessment.save()
    named = course.questions.filter(
        slug__in=[item.question for item in spec.items if item.question]
    )
    question_ids = dict(named.values_list("slug", "id"))
    assessment.items.all().delete()
    Item.objects.bulk_create(
        Item(
            assessment=assessment,
            section=item.section - 1,
            criterion=item.criterion or "",
            individual=item.individual,
            question_id=question_ids[item.question] if item.question else None,
            topics=list(item.topics),
            count=item.count,
            task=course.tasks.get(slug=item.task) if item.task else None,
            points=item.points,
        )
        for item in spec.items
    )
    return assessment
