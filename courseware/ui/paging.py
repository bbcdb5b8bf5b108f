"""Long lists of people, a page at a time."""

from django.core.paginator import Page, Paginator
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from courseware.courses.models import Enrolment

PAGE = 50
SEARCHED = ("first_name", "last_name", "username", "student_id")


def matching(request: HttpRequest, fields: list[str]) -> Q:
    """Each word that was searched for is in one of the fields."""
    words = request.GET.get("q", "").replace("\0", "")[:100].split()[:5]
    return Q(*(Q(*((f"{f}__icontains", word) for f in fields), _connector=Q.OR) for word in words))


def page_of_people(request: HttpRequest, people: QuerySet[Enrolment]) -> Page[Enrolment]:
    found = people.filter(matching(request, [f"user__{field}" for field in SEARCHED]))
    return Paginator(found, PAGE).get_page(request.GET.get("page"))
