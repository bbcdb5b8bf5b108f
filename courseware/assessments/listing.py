"""A course's assessments and units, in teaching order."""

from collections.abc import Sequence
from datetime import datetime

from django.db.models import F, Prefetch, QuerySet

from courseware.assessments.models import Assessment, Item
from courseware.bank.pools import open_units
from courseware.courses.models import Course, Unit


def assessments_of(course: Course) -> QuerySet[Assessment]:
    items = Prefetch("items", Item.objects.select_related("task"))
    listed = course.assessments.select_related("unit").prefetch_related(items)
    listed = listed.defer("loaded", "unit__note", "unit__images")
    return listed.order_by(F("unit__number").asc(nulls_last=True), "-slug")


def published(course: Course) -> QuerySet[Assessment]:
    return assessments_of(course).filter(published=True)


def taught_units(course: Course, now: datetime) -> list[Unit]:
    """The units that students see by now, with only the topics taught. Never save one."""
    skipped, units = set(course.skipped_topics), []
    for unit in open_units(course.id, now).defer("note", "images"):
        taught = [pair for pair in unit.topics if pair[0] not in skipped]
        if taught or not unit.topics:
            unit.topics = taught
            units.append(unit)
    return units


def sharing_tasks(course: Course, assessments: Sequence[Assessment]) -> QuerySet[Assessment]:
    """The other published assessments that have a task of one of these."""
    tasks = {item.task_id for each in assessments for item in each.task_items}
    others = published(course).exclude(id__in=[each.id for each in assessments])
    sharing = Item.objects.filter(task__in=tasks).values("assessment")
    return others.filter(id__in=sharing) if tasks else others.none()
