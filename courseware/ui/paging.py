"""Long lists of people, a page at a time."""

from django.core.paginator import Page, Paginator
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from courseware.courses.models import Enrolment

PAGE = 50
SEARCHED = ("first_name", "last_name", "username", "student_id")


def page_of_people(request: HttpRequest, people: QuerySet[Enrolment]) -> Page[Enrolment]:
    for word in request.GET.get("q", "").replace("\0", "")[:100].split()[:5]:
        either = [(f"user__{field}__icontains", word) for field in SEARCHED]
        people = people.filter(Q(*either, _connector=Q.OR))
    return Paginator(people, PAGE).get_page(request.GET.get("page"))
