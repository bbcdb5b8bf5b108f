"""A token is no way round an exam's conditions."""

import pytest
from django.urls import reverse

from courseware.assessments.models import Item
from courseware.attempts.models import Attempt
from courseware.courses import people
from courseware.courses.models import Role
from courseware.invigilation.models import Conditions, Device
from tests.courseware import doing
from tests.courseware.api.calling import LINE, Caller, cause, ok
from tests.courseware.cast import STARTER

START = "assessments/exam/attempts"
EXAM_TASK = "assessments/exam/tasks/line"
ROOM, HOME = "192.0.2.7", "198.51.100.7"


@pytest.fixture(autouse=True)
def _with_a_task(world):
    Item.objects.create(assessment=world.exam, task=world.task, points=10)


def calls_of(attempt_id):
    here = f"attempts/{attempt_id}"
    return [
        lambda api: api.get(f"{here}/questions"),
        lambda api: api.get(here),
        lambda api: api.put(f"{here}/answers/1", {"answer": {}}),
        lambda api: api.get(EXAM_TASK),
        lambda api: api.get(f"{EXAM_TASK}/files/train.csv"),
        lambda api: api.send(STARTER, task=EXAM_TASK),
        lambda api: api.get(f"{EXAM_TASK}/submissions"),
        lambda api: api.put(f"{EXAM_TASK}/pick", {"submission": None}),
        lambda api: api.get("/api/v1/tasks"),
        lambda api: api.post(f"{here}/next-section", {"section": 0}),
        lambda api: api.post(f"{here}/hand-in"),
    ]


def test_the_access_code_is_needed_and_never_told(world):
    doing.set_rules(world, world.exam, access_code="sesame")
    api = Caller(world.student)
    assert "sesame" not in str([api.read("assessments"), api.read("assessments/exam")])
    assert "access code is wrong" in cause(api.post(START), 409)
    assert "once you have started" in cause(api.get(EXAM_TASK), 403)
    ok(api.post(START, {"code": "Sesame"}))


def test_every_call_of_an_exam_must_come_from_its_network(world):
    Conditions.objects.create(assessment=world.exam, networks="192.0.2.0/24")
    inside, outside = (Caller(world.student, REMOTE_ADDR=each) for each in (ROOM, HOME))
    assert "exam room's network" in cause(outside.post(START), 403)
    assert not Attempt.objects.exists()
    for call in calls_of(ok(inside.post(START))["id"]):
        assert "exam room's network" in cause(call(outside), 403)
        assert call(inside).status_code < 300


def test_an_open_book_exam_leaves_the_rest_open_but_keeps_to_its_room(world):
    Conditions.objects.create(assessment=world.exam, networks=ROOM, open_book=True)
    inside, outside = (Caller(world.student, REMOTE_ADDR=each) for each in (ROOM, HOME))
    ok(inside.post(START))
    listed = [
        [t["assessment"] for t in api.read("/api/v1/tasks")["items"]] for api in (inside, outside)
    ]
    assert listed == [["lab", "exam"], ["lab"]]
    cause(outside.get(EXAM_TASK), 403)


def test_an_exam_that_approves_devices_takes_no_token(world, as_):
    Conditions.objects.create(assessment=world.exam, approve_devices=True)
    api, browser = Caller(world.student), as_(world.student)
    assert "one approved browser" in cause(api.post(START), 403)
    browser.post(reverse("start", args=[world.course.id, "exam"]))
    for call in calls_of(Attempt.objects.get().id):
        assert "one approved browser" in cause(call(api), 403)
    assert not Device.objects.filter(browser__contains="token").exists()


def test_the_invigilator_sees_a_token_as_a_device_and_can_block_it(world):
    api = Caller(world.student)
    attempt_id = ok(api.post(START))["id"]
    api.read(f"attempts/{attempt_id}/questions")
    assert Device.objects.get().browser == "API token “Tests”"
    Device.objects.update(state=Device.State.BLOCKED)
    for call in calls_of(attempt_id):
        assert "blocked" in cause(call(api), 403)


def test_a_closed_book_exam_shuts_everything_else_in_every_course(world):
    people.enrol(world.outsider.course, [world.student.user], Role.STUDENT)
    api = Caller(world.student)
    quiz, earlier = doing.start(world.quiz, world.student), ok(api.send(STARTER))["id"]
    others = ["/api/v1/courses", f"/api/v1/courses/{world.outsider.course_id}/marks", "assessments"]
    others += [LINE, f"{LINE}/files/starter.py", f"attempts/{quiz.id}/questions"]
    dealt = ok(api.post("practice", {"scope": "unit:sums"}))["id"]
    others += ["topics", f"practice/{dealt}"]
    others += [f"submissions/{earlier}", f"submissions/{earlier}/file"]
    attempt_id = ok(api.post(START))["id"]
    for path in others:
        assert "You are sitting Sums exam" in cause(api.get(path), 403)
    cause(api.send(STARTER), 403)
    cause(api.put(f"attempts/{quiz.id}/answers/1", {"answer": {}}), 403)
    assert [task["assessment"] for task in api.read("/api/v1/tasks")["items"]] == ["exam"]
    api.read(f"submissions/{ok(api.send(STARTER, task=EXAM_TASK))['id']}")
    assert ok(api.post(f"attempts/{attempt_id}/hand-in"))["mark"]["state"] == "withheld"
    assert api.read(f"attempts/{attempt_id}/questions")["items"] == []
    assert [api.get(path).status_code for path in others] == [200] * len(others)


def test_a_later_section_can_be_neither_read_nor_answered(world):
    sections = [{"title": title, "minutes": 10} for title in ("First", "Second")]
    world.exam.rules = world.exam.rules | {"minutes": None, "sections": sections}
    world.exam.save()
    world.exam.items.filter(points__gt=1).update(section=1)
    api = Caller(world.student)
    here = f"attempts/{ok(api.post(START))['id']}"

    def positions():
        return [question["position"] for question in api.read(f"{here}/questions")["items"]]

    assert positions() == [1, 2]
    cause(api.put(f"{here}/answers/3", {"answer": {"guess": "1"}}), 404)
    assert ok(api.post(f"{here}/next-section", {"section": 0}))["section"] == 1
    assert positions() == [3, 4]
