"""Long lists of people, a page at a time."""

import re

from django.core.paginator import Page, Paginator
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from courseware.courses.models import Enrolment

PAGE = 50
SEARCHED = ("first_name", "last_name", "username", "student_id")


def _holds(field: str, word: str) -> Q:
    if word.isascii():
        return Q((f"{field}__icontains", word))
    return Q((f"{field}__iregex", re.escape(word)))  # SQLite's LIKE knows the case of ASCII alone


def matching(request: HttpRequest, fields: list[str]) -> Q:
    """Each word that was searched for is in one of the fields."""
    words = request.GET.get("q", "").replace("\0", "")[:100].split()[:5]
    return Q(*(Q(*(_holds(field, word) for field in fields), _connector=Q.OR) for word in words))


def page_of_people(request: HttpRequest, people: QuerySet[Enrolment]) -> Page[Enrolment]:
    found = people.filter(matching(request, [f"user__{field}" for field in SEARCHED]))
    return Paginator(found, PAGE).get_page(request.GET.get("page"))
