"""Published work can always start: it has its content, and a variant in stock for each student."""

from django.db.models import Q, QuerySet
from django.dispatch import receiver

from courseware.assessments.declaring import declaration
from courseware.assessments.models import Assessment, Item, Purpose
from courseware.assessments.planning import stock_of
from courseware.bank import pools
from courseware.bank.models import Pool, QuestionVersion
from courseware.courses.models import Course
from courseware.courses.people import class_grew
from courseware.refusal import Refused
from grader.authoring.references import POOLS, unmet


def require_content(assessment: Assessment) -> None:
    """Call it before publishing: what a hidden assessment asks may have been retired."""
    if fault := next(unmet(declaration(assessment), stock_of(assessment.course)), None):
        raise Refused(f"{assessment} could not start: {fault[1]}. Edit its items first.")


def _drawn_by(course: Course, purpose: Purpose) -> QuerySet[QuestionVersion]:
    published = course.assessments.filter(published=True, purpose=purpose)
    items = Item.objects.filter(assessment__in=published)
    topics = {topic for drawn in items.values_list("topics", flat=True) for topic in drawn}
    return QuestionVersion.objects.filter(
        Q(question__in=items.values("question")) | Q(topic__in=topics),
        id__in=course.questions.values("latest"),
        use__in=POOLS[purpose],
    )


@receiver(class_grew)
def stock_up(course: Course, **_: object) -> None:
    """Call it holding the course's lock. Homework and exams each take half of a shared pool."""
    drawn = _drawn_by(course, Purpose.EXAM) | _drawn_by(course, Purpose.HOMEWORK)
    each = pools.class_stock(course)
    pools.want(drawn.filter(question__exam_from__isnull=False), Pool.GRADED, 2 * each)
    pools.want(drawn, Pool.GRADED, each)
