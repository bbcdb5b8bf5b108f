"""What the marking parts of other pages need."""

from django import template
from django.utils import timezone

from courseware.assessments.models import Assessment
from courseware.attempts.models import Slot
from courseware.marking import notes, piles, reviews, rubrics

register = template.Library()
register.filter(notes.notes)
register.filter(rubrics.reaches_full)
register.filter(reviews.shows_points)


@register.filter
def marking_piles(assessment: Assessment) -> list[piles.Pile]:
    return piles.piles([assessment], timezone.now())


@register.filter
def open_reviews(assessment: Assessment) -> int:
    return assessment.reviews.filter(replied=None).count()


@register.filter
def is_open(slot: Slot) -> bool:
    return bool((slot.waiting or slot.awarded) and rubrics.open_sections(slot))
