"""What an instructor scripts."""

import csv
from fractions import Fraction

from courseware.jobs.runner import drain
from tests.courseware import doing
from tests.courseware.api.calling import ROSTER, Caller, cause, course_zip, ok, upload
from tests.courseware.cast import FOLDER, REFERENCE


def finished(api, kind, response):
    started = ok(response)
    assert started["busy"]
    assert started["job"]["state"] == "waiting"
    drain()
    found = api.read(f"{kind}/{started['id']}")
    assert not found["busy"]
    return found


def marks_in(api, column):
    rows = api.read("gradebook")["items"]
    return {row["student"]["username"]: row["marks"][column]["earned"] for row in rows}


def test_a_course_is_previewed_and_then_loaded(world):
    api, name = Caller(world.instructor), "assessments/quiz.toml"
    changed = course_zip({name: (FOLDER / name).read_text().replace("Sums quiz", "Renamed")})
    sent = api.post("loads", upload(changed, "course.zip"))
    assert "not ready" in cause(api.post(f"loads/{sent.json()['id']}/apply"), 409)
    load = finished(api, "loads", sent)
    assert (load["state"], load["lines"]["count"]) == ("preview", 1)
    assert api.read("assessments/quiz")["title"] == "Sums quiz"
    assert finished(api, "loads", api.post(f"loads/{load['id']}/apply"))["state"] == "done"
    assert api.read("assessments/quiz")["title"] == "Renamed"


def test_a_faulty_course_names_its_file_and_cannot_be_applied(world):
    api = Caller(world.instructor)
    faulty = course_zip({"assessments/quiz.toml": "title = 3"})
    load = finished(api, "loads", api.post("loads", upload(faulty, "course.zip")))
    assert "assessments/quiz.toml" in load["lines"]["items"][0]["what"]
    assert "nothing to apply" in cause(api.post(f"loads/{load['id']}/apply"), 409)


def test_a_new_course_needs_a_real_time_zone(world):
    api, url = Caller(world.instructor), "/api/v1/courses"
    assert "time_zone" in cause(api.post(url, {"title": "New", "time_zone": "Moon/Base"}), 422)
    made = ok(api.post(url, {"title": "New", "time_zone": "Europe/Paris"}))
    assert api.read(url)["items"][0] == made


def test_a_roster_is_imported_only_as_previewed(world):
    api = Caller(world.instructor)
    roster = finished(api, "rosters", api.post("rosters", upload(ROSTER, "roster.csv")))
    here = f"rosters/{roster['id']}"
    assert roster["columns"] == ["First name", "Last name", "Username"]
    assert "Newcomer" in str(roster["lines"])
    assert "only 3 columns" in cause(api.put(f"{here}/columns", {"mapping": {"email": 3}}), 422)
    assert "out of date" in cause(api.post(f"{here}/apply", {"fingerprint": "other"}), 409)
    assert api.read("people")["count"] == 4
    finished(api, "rosters", api.post(f"{here}/apply", {"fingerprint": roster["fingerprint"]}))
    assert "newcomer" in [person["username"] for person in api.read("people")["items"]]


def test_marks_are_set_all_or_none_and_every_reading_agrees(world):
    api = Caller(world.assistant)

    def set_marks(*marks, reason="Sat on paper"):
        listed = [dict(zip(("student", "mark", "replaces"), each, strict=False)) for each in marks]
        return api.patch("gradebook/quiz", {"marks": listed, "reason": reason})

    refused = cause(set_marks(("student", 3), ("classmate", 5), ("outsider", 1)), 422)
    assert "between 0 and 4" in refused
    assert "“outsider”" in refused
    assert "twice" in cause(set_marks(("student", 3), ("Student", 2)), 422)
    assert "Give a reason" in cause(set_marks(("student", 3), reason=""), 409)
    assert marks_in(api, "quiz") == {"student": None, "classmate": None}
    assert ok(set_marks(("Student", 1.125), ("classmate", "75%"))) == {"changed": 2}
    assert doing.cell(world.quiz, world.student).earned == Fraction(9, 8)
    assert marks_in(api, "quiz") == {"student": 1.13, "classmate": 3}
    exported = csv.DictReader(b"".join(api.get("gradebook.csv")).decode("utf-8-sig").splitlines())
    assert [row["Sums quiz (out of 4)"] for row in exported] == ["3", "1.13"]
    assert "Somebody else" in cause(set_marks(("student", 2, 0)), 409)
    revision = api.read("gradebook/quiz")["items"][1]["revision"]
    ok(set_marks(("student", None, revision)))
    assert marks_in(api, "quiz")["student"] is None


def test_a_key_is_corrected_with_a_preview_and_then_undone(world):
    doing.sit(world.quiz, world.student, {2: "0.5"})
    api, question = Caller(world.instructor), "assessments/quiz/questions/two-thirds"
    [wording] = api.read(f"{question}/wordings")["items"]
    change = {"action": "correct", "answer": dict.fromkeys(wording["key"], "0.5")}

    def apply(regrade):
        approval = {"edition": regrade["edition"], "why": "The key was wrong"}
        return finished(api, "regrades", api.post(f"regrades/{regrade['id']}/apply", approval))

    preview = finished(api, "regrades", api.post(f"{question}/regrades", change))
    moved = {"student": "student", "assessment": "quiz", "before": 0, "after": 1}
    assert preview["moves"]["items"] == [moved]
    stale = api.post(f"regrades/{preview['id']}/apply", {"edition": 0, "why": "Unread"})
    assert "preview has changed" in cause(stale, 409)
    assert marks_in(api, "quiz")["student"] == 0
    assert apply(preview)["state"] == "applied"
    assert marks_in(api, "quiz")["student"] == 1
    apply(finished(api, "regrades", api.post(f"regrades/{preview['id']}/undo")))
    assert marks_in(api, "quiz")["student"] == 0


def test_a_task_is_regraded_by_the_fields_given_and_no_others(world):
    doing.submit(world.lab, world.student, REFERENCE)
    api = Caller(world.instructor)
    assert "No newer version" in cause(api.post("tasks/line/regrades", {}), 409)
    assert "positive" in cause(api.post("tasks/line/regrades", {"positive": "yes"}), 422)
    assert "metric" in cause(api.post("tasks/line/regrades", {"metric": "f1"}), 422)
    out_of_reach = {"zero": 0.0002, "full": 0.0001}
    preview = finished(api, "regrades", api.post("tasks/line/regrades", out_of_reach))
    assert "Files that differ: task.toml." in preview["description"]["notes"]
    assert [(move["before"], move["after"]) for move in preview["moves"]["items"]] == [(10, 0)]
