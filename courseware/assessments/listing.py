"""A course's assessments, in teaching order."""

from django.db.models import F, Prefetch, QuerySet

from courseware.assessments.models import Assessment, Item
from courseware.courses.models import Course


def assessments_of(course: Course) -> QuerySet[Assessment]:
    items = Prefetch("items", Item.objects.select_related("task"))
    listed = course.assessments.select_related("unit").prefetch_related(items)
    listed = listed.defer("loaded", "unit__note", "unit__images")
    return listed.order_by(F("unit__number").asc(nulls_last=True), "-slug")


def published(course: Course) -> QuerySet[Assessment]:
    return assessments_of(course).filter(published=True)
