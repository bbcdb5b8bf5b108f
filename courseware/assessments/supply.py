"""Keeping a variant in stock for every student, for each generator that published work draws on."""

from django.db.models import Q
from django.dispatch import receiver

from courseware.assessments.models import Item, Purpose
from courseware.bank import pools
from courseware.bank.models import Pool, QuestionVersion
from courseware.courses.models import Course
from courseware.courses.people import class_grew
from grader.authoring.references import POOLS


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
