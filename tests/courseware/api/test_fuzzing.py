"""schemathesis calls every operation, mostly with real ids, and checks each reply.

The site runs in this process, in a transaction that is rolled back after each call.
"""

import os

import pytest
import schemathesis
from django.core import signals
from django.core.handlers.wsgi import WSGIHandler
from django.db import close_old_connections, transaction
from django.utils import timezone
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from courseware.attempts import practice
from courseware.editing import transfers
from courseware.jobs.runner import drain
from courseware.regrading import proposing
from courseware.rosters import uploads
from tests.courseware import doing
from tests.courseware.api.calling import ROSTER, Caller, course_zip
from tests.courseware.cast import REFERENCE

WIDE = int(os.environ.get("HELDOUT_FUZZ_EXAMPLES", "150"))  # for each operation
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


@pytest.fixture
def schema(settings):
    settings.REQUESTS_A_MINUTE = settings.ANONYMOUS_REQUESTS_A_MINUTE = 10**9
    ends = (signals.request_started, signals.request_finished)
    for signal in ends:  # as Django's own test client does
        signal.disconnect(close_old_connections)
    loaded = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", WSGIHandler())
    [submit] = (
        ops["post"] for ops in loaded.raw_schema["paths"].values() if "'submit'" in str(ops)
    )
    named = {"headers": {"Content-Disposition": {"example": 'filename="solution.py"'}}}
    submit["requestBody"]["content"]["multipart/form-data"]["encoding"] = {"file": named}
    yield loaded
    for signal in ends:
        signal.connect(close_old_connections)


def real_values(world, me):
    """For each parameter of a path."""
    doing.set_rules(world, world.lab, leaderboard="aliases")
    ended, under_way = doing.sit(world.quiz, me, {1: None, 2: "1"}), doing.start(world.quiz, me)
    question = world.course.questions.get(slug="two-thirds")
    values = {
        "course": [world.course.id],
        "task": ["line"],
        "question": ["two-thirds", "add-two", "mean-is-baseline", "why-a-baseline"],
        "name": ["train.csv"],
        "suffix": ["csv", "xlsx"],
        "position": [1, 2, 3],
        "attempt_id": [under_way.id, ended.id],
        "dealt_id": [practice.next_question(me, "unit:sums", timezone.now()).id],
        "submission_id": [doing.submit(world.lab, me, REFERENCE).id],
        "load_id": [transfers.upload_course(world.instructor, "course.zip", course_zip()).id],
        "roster_id": [uploads.start(world.instructor, "roster.csv", ROSTER).id],
        "regrade_id": [proposing.drop(world.instructor, world.quiz, question).id],
    }
    drain()
    return values


def slugs_for(path):
    if "/tasks/{task}" in path:
        return ["lab"]
    return ["line"] if "/tasks/{slug}" in path else ["quiz", "exam", "lab"]


def made_real(case, draw, values):
    """Random names would seldom get past a look-up."""
    for name in case.path_parameters or ():
        real = slugs_for(case.path) if name == "slug" else values[name]
        case.path_parameters[name] = draw(st.sampled_from(real))
    if isinstance(case.body, dict) and "file" in case.body:
        case.body["file"] = draw(st.binary(min_size=1))
    marks = case.body.get("marks") if isinstance(case.body, dict) else None
    if isinstance(marks, list) and marks and isinstance(marks[0], dict):
        case.body["marks"] = [marks[0] | {"student": "student"}]


def fuzz(operation, token, values, examples):
    """Returns the statuses that it met."""
    statuses = set()
    cases = st.one_of(operation.as_strategy(generation_mode=mode) for mode in GenerationMode)

    @settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(cases, st.integers(0, 4), st.data())
    def call(case, chance, data):
        if chance < 4:
            made_real(case, data.draw, values)
        with transaction.atomic():
            response = case.call(headers={"Authorization": f"Bearer {token}"})
            transaction.set_rollback(True)
        statuses.add(response.status_code)
        case.validate_response(response, checks=CHECKS)

    call()
    return statuses


@pytest.mark.parametrize("role", ["student", "instructor"])
@pytest.mark.parametrize("examples", [4, pytest.param(WIDE, marks=pytest.mark.slow)])
def test_no_call_fails_or_breaks_its_schema(role, examples, world, schema):
    me = getattr(world, role)
    token, values, unreached = Caller(me).token, real_values(world, me), set()
    for operation in (found.ok() for found in schema.get_all_operations()):
        described = operation.definition.raw
        open_to_me = role == "instructor" or described["x-roles"].startswith("Anyone")
        statuses = fuzz(operation, token, values, examples if open_to_me else examples // 4)
        if open_to_me and not statuses & {200, 201, 202, 409}:
            unreached.add(described["operationId"])
    # A student may not do the first, and the others need names that random text seldom has.
    assert unreached <= {"create_course", "map_roster", "answer_practice"}
