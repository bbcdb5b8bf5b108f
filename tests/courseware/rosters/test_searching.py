import pytest
from django.test import RequestFactory

from courseware.accounts.models import User
from courseware.ui.paging import page_of_people


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        *((typed, True) for typed in ("émile", "ÉMILE", "MILE", "чехов émi", "(É")),
        *((typed, False) for typed in ("é.ile", "é[", "é\\", "émilie")),
    ],
)
def test_a_search_ignores_case_in_any_alphabet_and_is_no_pattern(world, typed, found):
    User.objects.filter(username="student").update(first_name="(Émile)", last_name="Чехов")
    request = RequestFactory().get("/", {"q": typed})
    people = page_of_people(request, world.course.enrolments.order_by("id"))
    assert list(people) == [world.student] * found
