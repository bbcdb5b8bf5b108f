from datetime import datetime

from django import template

from courseware.operations.waits import in_words

register = template.Library()
register.filter("duration", in_words)


@register.filter
def ago(at: datetime, now: datetime) -> str:
    return in_words(max(1, round((now - at).total_seconds())))
