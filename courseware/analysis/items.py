"""The analysis of one assessment.

The distribution is of the gradebook's marks. The questions' figures rest on each student's first
attempt on screen, since a second has been taught by the first. Where questions are drawn, each is
measured among those who were dealt it, and a generator's variants count as one question.
"""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from statistics import fmean
from typing import NamedTuple

from django.db.models import QuerySet

from courseware.analysis import measures
from courseware.analysis.findings import AssessmentFindings, QuestionFindings
from courseware.analysis.responses import Response, part_findings, responses
from courseware.assessments.models import Assessment
from courseware.attempts.models import Attempt, Slot
from courseware.bank.models import Variant
from courseware.courses import people
from courseware.courses.models import Course, Role
from courseware.exact import summed
from courseware.gradebook.book import Book
from courseware.uncollected import uncollected


class Dealt(NamedTuple):
    slot: Slot
    variant: Variant
    rest: float  # the share earned on the rest of the paper


def answered_on_screen(course: Course) -> QuerySet[Attempt]:
    """The handed-in attempts of current students, where the site holds the answers."""
    attempts = Attempt.objects.filter(
        assessment__course=course, student__role=Role.STUDENT, student__active=True
    )
    attempts = attempts.exclude(assessment__purpose="project").exclude(handed_in=None)
    return attempts.exclude(ending=Attempt.Ending.PAPER)


def _papers(attempts: QuerySet[Attempt]) -> list[list[Slot]]:
    firsts: dict[int, tuple[int, bool]] = {}
    for student, attempt, waiting in attempts.values_list("student", "id", "waiting"):
        firsts.setdefault(student, (attempt, waiting))
    papers: dict[int, list[Slot]] = {each: [] for each, waiting in firsts.values() if not waiting}
    slots = Slot.objects.filter(attempt__in=attempts.values("id"), dropped=False).order_by("id")
    for slot in slots.defer("mistakes", "awarded", "saved").iterator():
        if slot.attempt_id in papers:
            papers[slot.attempt_id].append(slot)
    return [paper for paper in papers.values() if paper]


def _question(dealt: Sequence[Dealt]) -> QuestionFindings:
    shares = [float(s.earned / s.points if s.points else s.credit) for s, _, _ in dealt]
    parts: dict[int, list[Response]] = defaultdict(list)
    for slot, variant, rest in dealt:
        if slot.state != Slot.State.UNREADABLE:
            generated = variant.version.generated
            for index, response in responses(variant.parsed, slot.seed, slot.raw, rest, generated):
                parts[index].append(response)
    version = dealt[-1].variant.version
    return QuestionFindings(
        slug=version.question.slug,
        opening=version.opening,
        dealt=len(dealt),
        blank=sum(each.slot.state == Slot.State.BLANK for each in dealt),
        facility=fmean(shares),
        discrimination=measures.discrimination(shares, [each.rest for each in dealt]),
        parts=tuple(part_findings(index, parts[index]) for index in sorted(parts)),
    )


def _questions(attempts: QuerySet[Attempt], papers: list[list[Slot]]) -> list[QuestionFindings]:
    used = Slot.objects.filter(attempt__in=attempts.values("id")).values("variant")
    variants = Variant.objects.filter(id__in=used).defer("prompts")
    by_id = {variant.id: variant for variant in variants.prefetch_related("version__question")}
    dealt: dict[int, list[Dealt]] = defaultdict(list)
    for paper in papers:
        marks = [slot.earned for slot in paper]
        earned, points = summed(marks), summed(slot.points for slot in paper)
        for slot, own in zip(paper, marks, strict=True):
            others = points - slot.points
            rest = float((earned - own) / others) if others else 0.0
            variant = by_id[slot.variant_id]
            dealt[variant.version.question_id].append(Dealt(slot, variant, rest))
    found = map(_question, dealt.values())
    return sorted(found, key=lambda each: (not each.doubted, each.facility, each.slug))


@uncollected()
def analyse(course: Course, work: Assessment, now: datetime) -> AssessmentFindings:
    students = list(people.students(course))
    book = Book(course, [work], students, now, lean=True)
    cells = [book.cell(work, student) for student in students]
    shares = [
        cell.mark / cell.possible for cell in cells if cell.mark is not None and cell.possible
    ]
    attempts = answered_on_screen(course).filter(assessment=work)
    papers = _papers(attempts)
    found = _questions(attempts, papers)
    places = [{s.position: measures.Marked(s.points, s.earned) for s in paper} for paper in papers]
    return AssessmentFindings(
        students=len(students),
        distribution=measures.distribution(shares),
        attempts=len(papers),
        drawn=any(question.dealt < len(papers) for question in found),
        reliability=measures.reliability(places),
        questions=tuple(found),
    )
