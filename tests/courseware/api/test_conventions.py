"""What every call has in common: errors, pages of a list, bounds and cost."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from courseware.api.errors import MAX_JSON_BYTES
from courseware.grading.models import Result, Submission
from tests.courseware import cast, doing
from tests.courseware.api.calling import LINE, Caller, cause


def test_every_kind_of_bad_request_gets_a_cause_and_its_status(world, settings):
    api, marks = Caller(world.instructor), "gradebook/quiz"
    assert "no such address" in cause(api.get("/api/v1/nothing"), 404)
    assert "GET" in cause(api.delete("marks"), 405)
    assert "size: " in cause(api.get("people", {"size": 201}), 422)
    assert "file: " in cause(api.post("rosters", {}), 422)
    assert "resaon: " in cause(api.patch(marks, {"marks": [], "resaon": "Misspelt"}), 422)
    assert "marks.0.student: " in cause(api.patch(marks, {"marks": [{"mark": 1}]}), 422)
    for body in (b"{", b"[" * 100_000, b'{"marks": NaN}', b"\xff", b'{"reason": "\\ud800"}'):
        assert "not JSON" in cause(api.patch(marks, body), 400)
    for size in (MAX_JSON_BYTES, settings.DATA_UPLOAD_MAX_MEMORY_SIZE, settings.MAX_REQUEST_BYTES):
        assert " MB" in cause(api.patch(marks, b" " * (size + 1)), 413)
    cause(api.get(f"submissions/{10**30}"), 422)
    cause(api.get(f"/api/v1/courses/{10**30}/marks"), 404)
    unbounded = api.generic("POST", "rosters", b"--x", "multipart/form-data")
    cause(unbounded, 400)


def test_a_list_is_read_page_by_page(world):
    pages = [Caller(world.instructor).read("people", size=3, page=n) for n in (1, 2, 3)]
    assert [(len(p["items"]), p["count"], p["next_page"]) for p in pages] == [
        (3, 4, 2),
        (1, 4, None),
        (0, 4, None),
    ]


def test_a_long_history_is_listed_whole(world):
    first = doing.submit(world.lab, world.student, cast.STARTER, grade=False)
    for _ in range(60):
        first.id = first.job = None
        first.save()
    last_page = Caller(world.student).read(f"{LINE}/submissions", page=2)
    assert [row["number"] for row in last_page["items"]] == list(range(11, 0, -1))


def join(world, model, names):
    """Each newcomer has sat the quiz, and has a copy of the model submission."""
    for name in names:
        student = cast.enrol(world.course, name)
        doing.sit(world.quiz, student, {1: None})
        copy, result = Submission.objects.get(id=model.id), Result.objects.get(id=model.result_id)
        copy.id = copy.job = copy.result = result.id = None
        copy.student, result._state.adding = student, True
        copy.save()
        result.submission = copy
        result.save()
        Submission.objects.filter(id=copy.id).update(result=result)


@pytest.mark.parametrize("role", ["student", "instructor"])
def test_no_call_asks_more_of_the_database_in_a_larger_class(role, world):
    doing.set_rules(world, world.lab, leaderboard="names")
    model, api = (
        doing.submit(world.lab, world.student, cast.REFERENCE),
        Caller(getattr(world, role)),
    )
    paths = ["/api/v1/tasks", "assessments", "marks", LINE, f"{LINE}/leaderboard"]
    if role == "student":
        paths += [f"{LINE}/submissions", f"submissions/{model.id}"]
    else:
        paths += ["people", "gradebook", "gradebook.csv", "gradebook/quiz"]

    def cost():
        api.read("/api/v1/courses")
        with CaptureQueriesContext(connection) as queries:
            assert {api.get(path).status_code for path in paths} == {200}
            if role == "instructor":
                names = world.course.enrolments.filter(role="student").values_list("user__username")
                marks = [{"student": name, "mark": len(names) / 10} for (name,) in names]
                assert api.patch("gradebook/exam", {"marks": marks, "reason": "Paper"}).json()[
                    "changed"
                ]
        return len(queries)

    join(world, model, ["first"])
    few = cost()
    join(world, model, [f"student-{n}" for n in range(12)])
    assert cost() == few
