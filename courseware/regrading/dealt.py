"""What an assessment's students were dealt of a question, and what they answered."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

from django.db.models import Exists, OuterRef, Q, QuerySet

from courseware.assessments.models import Assessment
from courseware.attempts.models import Slot
from courseware.bank.models import Question, Variant
from grader import questions
from grader.authoring.references import POOLS
from grader.questions.base import Part
from grader.questions.layout import Layout

MAX_COUNTED = 2000  # the newest answers
MAX_LISTED = 12  # for each part


@dataclass(frozen=True)
class Given:
    """One answer to one section, with one student's way of typing it."""

    words: str
    count: int
    credit: Fraction | None
    seed: int
    raw: dict[str, str]


def slots_of(assessment: Assessment, question: Question) -> QuerySet[Slot]:
    """Found by their variants: a join from the attempts would read every slot of every paper."""
    variants = Variant.objects.filter(version__question=question)
    here = Exists(assessment.attempts.filter(id=OuterRef("attempt")))
    return Slot.objects.filter(here, variant__in=variants).order_by()


def variants_of(assessment: Assessment, question: Question) -> QuerySet[Variant]:
    return Variant.objects.filter(id__in=slots_of(assessment, question).values("variant"))


def questions_of(assessment: Assessment) -> QuerySet[Question]:
    """Those that it has dealt, or may deal."""
    items = assessment.question_items
    drawn = Q(
        current__topic__in={topic for item in items for topic in item.topics},
        current__use__in=POOLS.get(assessment.purpose, ()),
    )
    dealt = Slot.objects.filter(attempt__assessment=assessment).values("variant")
    asked = Variant.objects.filter(id__in=dealt).values("version__question")
    named = [item.question_id for item in items if item.question_id]
    return assessment.course.questions.filter(Q(id__in=named) | drawn | Q(id__in=asked))


def wordings(assessment: Assessment, question: Question) -> list[Variant]:
    """For each way in which the fixed question was put, the variant whose key would be changed.

    That is the latest version's where it asks the same, so that other edits are not lost.
    """
    fixed = Variant.objects.filter(version__generated=False).select_related("version__question")
    dealt = fixed.filter(id__in=slots_of(assessment, question).values("variant"))
    latest = list(fixed.filter(version=question.latest_id or 0, number=0))
    bases = {variant.identity: variant for variant in dealt.order_by("id")}
    return list((bases | {variant.identity: variant for variant in latest}).values())


def _commonest(
    base: Variant, section: int, part: Part, answers: list[tuple[int, dict[str, str]]]
) -> list[Given]:
    names = [field.name for field in part.section(Layout(0, section)).fields]
    counts: Counter[str] = Counter()
    examples: dict[str, tuple[int, dict[str, str]]] = {}
    for seed, raw in answers:
        typed = tuple(raw.get(name, "").strip() for name in names)
        if all(typed) and (words := part.words(Layout(seed, section), typed)):
            counts[words] += 1
            examples.setdefault(words, (seed, dict(zip(names, typed, strict=True))))
    listed = []
    for words, count in counts.most_common(MAX_LISTED):
        seed, raw = examples[words]
        credit = questions.mark(base.parsed, seed, raw).sections[section].credit
        listed.append(Given(words, count, credit, seed, raw))
    return listed


def given(assessment: Assessment, base: Variant) -> dict[int, list[Given]]:
    """The commonest complete answers, by section. Those that a person marks are left out."""
    slots = slots_of(assessment, base.version.question).filter(variant__identity=base.identity)
    slots = slots.exclude(state__in=[Slot.State.BLANK, Slot.State.UNREADABLE]).order_by("-id")
    answers = list(slots.values_list("seed", "raw")[:MAX_COUNTED])
    return {
        section: _commonest(base, section, part, answers)
        for section, part in enumerate(base.parsed.sections())
        if isinstance(part, Part) and not part.criteria()
    }
