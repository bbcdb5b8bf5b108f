"""Template filters, available on every page."""

from datetime import datetime
from decimal import Decimal
from fractions import Fraction

from django import template
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from courseware.exact import rounded
from courseware.ui.sheets import macros
from grader.questions import markup
from grader.scoring.catalogue import METRICS

register = template.Library()

STATUSES = {
    "waiting": ("Waiting", "busy"),
    "running": ("Running", "busy"),
    "scored": ("Scored", "good"),
    "checked": ("Check passed", "good"),
    "invalid": ("Not usable", "bad"),
    "error": ("Error", "bad"),
    "timeout": ("Out of time", "bad"),
    "memory": ("Out of memory", "bad"),
    "author_error": ("Fault in the task", "warn"),
    "platform_error": ("Our fault", "warn"),
}


@register.filter
def markdown(text: str, images: dict[str, str] | None = None) -> SafeString:
    return mark_safe(markup.render(text, images or {}))


@register.filter
def inline_markdown(text: str) -> SafeString:
    return mark_safe(markup.render_inline(text))


@register.filter
def points(value: Fraction | Decimal | int | None) -> str:
    return "–" if value is None else f"{rounded(value):f}".replace("-", "−")


@register.filter
def percent(share: Fraction | float | None) -> str:
    return "–" if share is None else f"{rounded(Fraction(str(share)) * 100, 0):f}%"


@register.filter
def score(value: float | None) -> str:
    if value is None:
        return "–"
    plain = 1000 <= abs(value) < 1e12
    return (f"{value:,.0f}" if plain else f"{value:.4g}").replace("-", "−", value < 0)


@register.filter
def metric(key: str) -> str:
    return METRICS[key].label if key in METRICS else key.capitalize()


@register.filter
def moment(at: datetime | None, precision: str = "minutes") -> str:
    """In the course's zone, by name. A script changes it to the reader's own."""
    if not at:
        return "–"
    local = timezone.localtime(at)
    clock = local.time().isoformat(precision)
    text = f"{local:%a} {local.day} {local:%b %Y}, {clock} {local:%Z}"
    return format_html('<time datetime="{}" data-{}>{}</time>', at.isoformat(), precision, text)


@register.filter
def status_badge(state: str) -> SafeString:
    label, tone = STATUSES[state]
    return format_html('<span class="badge {}">{}</span>', tone, label)


@register.simple_tag
def part(block: object, question: object, number: int, done: object) -> SafeString:
    return mark_safe(str(macros.part(block, f"{question}-{number}", bool(done))))


@register.simple_tag(takes_context=True)
def tab(context: template.Context, view: str, label: str, *within: str) -> SafeString:
    """A link in a course's menu, marked as current on its own page and on those named."""
    request = context["request"]
    current = request.resolver_match.url_name in (view.rpartition(":")[2], *within)
    url = reverse(view, args=[request.me.course_id])
    return format_html(
        '<a href="{}"{}>{}</a>', url, mark_safe(' aria-current="page"' * current), label
    )
