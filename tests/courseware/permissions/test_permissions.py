"""Every URL against every role."""

from importlib import import_module
from pathlib import Path

import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, resolve, reverse
from django.utils import timezone

from courseware.attempts import practice
from courseware.courses import people
from tests.courseware import doing
from tests.courseware.api.calling import Caller
from tests.courseware.cast import STARTER
from tests.courseware.permissions.table import ANYONE, ROLES

AREAS = sorted(path.stem for path in Path(__file__).parent.glob("rows_*.py"))
TABLE = {area: import_module(f"tests.courseware.permissions.{area}").ROWS for area in AREAS}


def url_names(patterns, prefix=""):
    for pattern in patterns:
        if not isinstance(pattern, URLResolver):
            yield f"{prefix}{pattern.name}"
        elif pattern.namespace != "admin":
            inner = f"{prefix}{pattern.namespace}:" if pattern.namespace else prefix
            yield from url_names(pattern.url_patterns, inner)


@pytest.fixture
def scene(world):
    people.set_join_code(world.instructor, on=True)
    world.attempt = doing.start(world.quiz, world.student)
    doing.answer(world.attempt, 1)
    world.submission = doing.submit(world.lab, world.student, STARTER)
    world.practice = practice.next_question(world.student, "unit:sums", timezone.now())
    return world


def client_of(enrolment, row, as_):
    """The API is opened by a token, and a page by a session."""
    if enrolment is None:
        return Client()
    return Caller(enrolment) if row.name.startswith("api:") else as_(enrolment)


def gets_in(client, row, url, scene):
    response = getattr(client, row.method)(url, row.data(scene) if callable(row.data) else row.data)
    to_sign_in = response.get("Location", "").startswith(reverse("sign_in") + "?next=")
    assert response.status_code in (200, 201, 202, 204, 302, 401, 403, 404), (row.name, response)
    return response.status_code < 400 and not to_sign_in


def test_the_table_has_every_url():
    listed = {row.name for rows in TABLE.values() for row in rows}
    assert listed == set(url_names(get_resolver().url_patterns))


@pytest.mark.parametrize("area", AREAS)
def test_each_url_admits_exactly_its_roles(area, scene, as_):
    admitted = {}
    for row in TABLE[area]:
        for role in ROLES:
            with transaction.atomic():
                url = reverse(row.name, args=row.arguments(scene))
                client = client_of(getattr(scene, role, None), row, as_)
                admitted[row.name, row.method, role] = gets_in(client, row, url, scene)
                transaction.set_rollback(True)
    expected = {(r.name, r.method, role): role in r.allowed for r in TABLE[area] for role in ROLES}
    assert admitted == expected


@pytest.mark.parametrize("area", AREAS)
def test_an_instructor_cannot_reach_our_rows_through_their_own_course(area, scene, as_):
    reached = []
    for row in TABLE[area]:
        with transaction.atomic():
            ours = resolve(reverse(row.name, args=row.arguments(scene))).kwargs
            names_a_row = any(name == "slug" or name.endswith("_id") for name in ours)
            if "course" in ours and names_a_row:
                url = reverse(row.name, kwargs=ours | {"course": scene.outsider.course_id})
                reached += [url] * gets_in(client_of(scene.outsider, row, as_), row, url, scene)
            transaction.set_rollback(True)
    assert reached == []


@pytest.mark.parametrize("role", sorted(ANYONE))
def test_nobody_in_the_cast_gets_into_the_admin(role, world, as_):
    client = Client() if role == "anonymous" else as_(getattr(world, role))
    for url in ("/admin/", "/admin/accounts/user/", "/admin/courses/course/"):
        assert "login" in client.get(url)["Location"] or "sign-in" in client.get(url)["Location"]
