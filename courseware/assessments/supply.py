"""Published work can always start: it has its content, and a variant in stock for each student."""

from django.db.models import Q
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


@receiver(class_grew)
def stock_up(course: Course, **_: object) -> None:
    items = Item.objects.filter(assessment__course=course, assessment__published=True)
    items = items.exclude(assessment__purpose=Purpose.PRACTICE)
    topics = {topic for drawn in items.values_list("topics", flat=True) for topic in drawn}
    versions = QuestionVersion.objects.filter(
        Q(question__in=items.values("question")) | Q(topic__in=topics),
        id__in=course.questions.values("latest"),
        use__in=POOLS["exam"],
    )
    pools.want(versions, Pool.GRADED, course.enrolments.count())
