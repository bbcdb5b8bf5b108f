"""A student's calls, and the rules that they share with the pages."""

from datetime import timedelta

import time_machine
from django.utils import timezone

from courseware.grading.models import Submission
from courseware.jobs.runner import drain
from grader import questions
from tests.courseware import doing
from tests.courseware.api.calling import LINE, Caller, cause, ok
from tests.courseware.cast import REFERENCE, STARTER

DAY = timedelta(days=1)


def test_a_quiz_is_sat_from_start_to_mark(world):
    api = Caller(world.student)
    started = ok(api.post("assessments/quiz/attempts"))
    assert ok(api.post("assessments/quiz/attempts"))["id"] == started["id"]
    here, attempt = f"attempts/{started['id']}", world.student.attempts.get()
    asked = api.read(f"{here}/questions")["items"]
    assert [(q["position"], q["points"]) for q in asked] == [(1, 1), (2, 1), (3, 2)]
    field = asked[1]["parts"][0]["form"]["fields"][0]["name"]
    assert ok(api.put(f"{here}/answers/2", {"answer": {field: "what?"}}))["problems"]
    assert "can't be read" in cause(api.post(f"{here}/hand-in"), 409)
    assert ok(api.put(f"{here}/answers/2", {"answer": {field: "2/3"}}))["state"] == "complete"
    ok(api.put(f"{here}/answers/3", {"answer": doing.key(attempt, 3)}))
    done = ok(api.post(f"{here}/hand-in"))
    assert (done["mark"]["earned"], done["mark"]["possible"]) == (3, 4)
    assert ok(api.post(f"{here}/hand-in"))["receipt"] == done["receipt"] != ""
    assert api.read("assessments/quiz")["attempts_left"] == 1
    assert api.read("marks")["total"]["earned"] == 3
    assert "does not count" in cause(api.put(f"{here}/answers/2", {"answer": {field: "1"}}), 409)


def test_a_misnamed_field_or_an_old_revision_never_replaces_an_answer(world):
    api, attempt = Caller(world.student), doing.start(world.quiz, world.student)
    doing.answer(attempt, 2, "0.5")
    url = f"attempts/{attempt.id}/answers/2"
    assert "no field “guess”" in cause(api.put(url, {"answer": {"guess": "1"}}), 422)
    stale = {"answer": doing.typed(attempt, 2, "1"), "replaces": 0}
    assert "revision 1" in cause(api.put(url, stale), 409)
    assert attempt.slots.get(position=2).raw == doing.typed(attempt, 2, "0.5")


def test_keys_are_in_no_reply_until_they_are_released(world):
    doing.set_rules(world, world.quiz, closes=timezone.now() + DAY)
    api, attempt = Caller(world.student), doing.start(world.quiz, world.student)
    slot = attempt.slots.get(position=2)
    [solved] = questions.solution(slot.variant.parsed, slot.seed).sections
    paths = ["assessments", "assessments/quiz", "marks"]
    paths += [f"attempts/{attempt.id}", f"attempts/{attempt.id}/questions"]

    def told():
        replies = str([api.read(path) for path in paths])
        return [
            repr(text)[1:-1] in replies for text in (solved.key, solved.explanation, "Not right")
        ]

    doing.answer(attempt, 2, "5")
    assert told() == [False] * 3
    doing.hand_in(attempt)
    assert told() == [False] * 3
    assert {q["earned"] for q in api.read(paths[-1])["items"]} == {None}
    with time_machine.travel(timezone.now() + 2 * DAY):
        assert told() == [True] * 3


def numbers_in(value):
    if isinstance(value, dict | list):
        inner = value.values() if isinstance(value, dict) else value
        return {number for each in inner for number in numbers_in(each)}
    return {value} if isinstance(value, float) else set()


def everything_about(api, submission_id):
    paths = [LINE, f"{LINE}/submissions", f"{LINE}/leaderboard", f"submissions/{submission_id}"]
    return [api.read(path) for path in (*paths, "marks", "assessments", "/api/v1/tasks")]


def shifted(by):
    return REFERENCE + f"\ndef fit(X, y):\n    return model.fit(X, y + {by})\n".encode()


def test_private_scores_are_in_no_reply_until_the_deadline(world):
    doing.set_rules(world, world.lab, closes=timezone.now() + DAY, leaderboard="names")
    api = Caller(world.student)
    sent = api.graded(shifted(2))
    result = Submission.objects.get().result
    secret = {result.private_score, result.private_mark, result.private_low}
    assert 0 < result.private_mark < 1
    before = everything_about(api, sent["id"])
    assert result.public_score in numbers_in(before)
    assert not secret & numbers_in(before)
    assert "Final mark" not in str(before)
    assert before[-2]["items"][1]["mark"]["provisional"]
    with time_machine.travel(timezone.now() + 2 * DAY):
        assert secret <= numbers_in(everything_about(api, sent["id"]))


def test_the_ladder_keeps_a_score_out_of_every_reply(world):
    doing.set_rules(world, world.lab, ladder=True, leaderboard="aliases")
    api = Caller(world.student)
    api.graded(REFERENCE)
    worse = api.graded(shifted(2))
    result = Submission.objects.get(id=worse["id"]).result
    assert (worse["held"], worse["report"]["public"]) == (True, None)
    replies = everything_about(api, worse["id"])
    assert not {result.public_score, result.public_mark} & numbers_in(replies)
    assert "Test Student" not in str(Caller(world.classmate).read(f"{LINE}/leaderboard"))


def test_data_is_downloaded_and_a_submission_is_checked_scored_and_picked(world):
    api = Caller(world.student)
    assert sorted(api.read(LINE)["files"]) == ["starter.py", "train.csv"]
    assert b"".join(api.get(f"{LINE}/files/starter.py")) == STARTER
    cause(api.get(f"{LINE}/files/reference.py"), 404)
    checked = api.graded(REFERENCE, check=True)
    assert (checked["state"], checked["spent"]) == ("checked", False)
    best, weaker = api.graded(REFERENCE), api.graded(shifted(2))
    assert best["figures"][0]["value"] == "100%"

    def counting(history):
        return [row["id"] for row in history["items"] if row["counts"]]

    assert counting(api.read(f"{LINE}/submissions")) == [best["id"]]
    assert counting(ok(api.put(f"{LINE}/pick", {"submission": weaker["id"]}))) == [weaker["id"]]
    assert "Only a scored" in cause(api.put(f"{LINE}/pick", {"submission": checked["id"]}), 409)


def test_the_opening_the_deadline_and_the_quota_hold_but_a_resend_still_finds_its_first(world):
    api, now = Caller(world.student), timezone.now()
    doing.set_rules(world, world.lab, opens=now + DAY, closes=now + 2 * DAY, submissions=1)
    assert cause(api.get(f"{LINE}/files/train.csv"), 403) == "It has not opened yet."
    assert api.read("/api/v1/tasks")["items"] == []
    with time_machine.travel(now + 1.5 * DAY):
        assert ".exe" in cause(api.send(REFERENCE, "solution.exe"), 422)
        assert "chek" in cause(api.send(REFERENCE, chek=True), 422)
        first = ok(api.send(REFERENCE, key="first"))
        assert "used all your submissions" in cause(api.send(REFERENCE, key="second"), 429)
        assert ok(api.send(REFERENCE, key="first"))["id"] == first["id"]
        assert ok(Caller(world.classmate).send(REFERENCE, key="first"))["id"] != first["id"]
    with time_machine.travel(now + 3 * DAY):
        assert cause(api.send(REFERENCE, check=True), 409) == "It has closed."
        assert "frozen" in cause(api.put(f"{LINE}/pick", {"submission": None}), 409)
        assert ok(api.send(REFERENCE, key="first"))["id"] == first["id"]
    assert world.student.submissions.count() == 1


def test_the_wait_follows_the_pace_at_which_the_queue_has_moved(world, time_machine):
    time_machine.move_to(timezone.now(), tick=False)
    for _ in range(3):
        ok(Caller(world.classmate).send(STARTER))
    api = Caller(world.student)
    address = f"submissions/{ok(api.send(STARTER))['id']}"
    time_machine.shift(3)
    drain(world.classmate.submissions.first().job_id)
    assert api.read(address)["wait_ms"] == 2 * 1500  # two ahead, and a second job in hand at 3 s
    time_machine.shift(60)
    assert api.read(address)["wait_ms"] == 8000


def test_a_waiting_submission_says_how_long_to_wait(world):
    ok(Caller(world.classmate).send(STARTER))
    api = Caller(world.student)
    sent = ok(api.send(STARTER))
    assert (sent["done"], sent["ahead"], sent["wait_ms"]) == (False, 1, 35)
    drain()
    assert api.read(f"submissions/{sent['id']}")["done"]


def test_a_practice_question_keeps_its_key_until_its_one_answer(world):
    api = Caller(world.student)
    assert {topic["mastery"] for topic in api.read("topics")["items"]} == {None}
    asked = ok(api.post("practice", {"scope": "unit:sums"}))
    dealt, url = world.student.practice.get(), f"practice/{asked['id']}/answer"
    solved = questions.solution(dealt.variant.parsed, dealt.seed)
    assert "blank" in cause(api.put(url, {"answer": {}}), 422)
    assert api.read(f"practice/{dealt.id}") == asked
    told = {part[name] for part in asked["parts"] for name in part.keys() - {"form"}}
    assert (told, asked["credit"]) == ({""}, None)
    done = ok(api.put(url, {"answer": solved.raw}))
    assert (done["credit"], done["parts"][-1]["verdict"]) == (1, "Right")
    assert done["parts"][-1]["explanation"] == solved.sections[-1].explanation
    assert ok(api.put(url, {"answer": solved.raw})) == done
    assert any(topic["mastery"] for topic in api.read("topics")["items"])
    dealt.refresh_from_db()
    dealt.raw = dict.fromkeys(solved.raw, "")
    dealt.save()
    assert "first answer stands" in cause(api.put(url, {"answer": solved.raw}), 409)
    assert "no practice questions" in cause(api.post("practice", {"scope": "topic:absent"}), 409)


def test_a_question_sat_on_paper_has_its_mark_and_no_verdict_on_an_untyped_answer(world):
    attempt = doing.sit(world.quiz, world.student, {})
    attempt.slots.update(override=1)
    world.student.attempts.update(ending="paper", waiting=False)
    world.quiz.released = ["marks", "keys"]
    world.quiz.save()
    first = Caller(world.student).read(f"attempts/{attempt.id}/questions")["items"][0]
    assert (first["earned"], first["parts"][0]["verdict"]) == (1, "")
    assert first["parts"][0]["key"]


def test_a_withheld_mark_still_says_what_it_is_out_of(world):
    api = Caller(world.student)
    attempt = doing.start(world.exam, world.student)
    mark = ok(api.post(f"attempts/{attempt.id}/hand-in"))["mark"]
    assert mark == api.read("assessments/exam")["attempts"][0]["mark"]
    assert (mark["state"], mark["possible"]) == ("withheld", world.exam.points)


def test_a_mark_of_zero_is_typed_and_does_not_clear_the_cell(world):
    marks = {"marks": [{"student": "student", "mark": 0}], "reason": "Absent"}
    assert ok(Caller(world.instructor).patch("gradebook/quiz", marks)) == {"changed": 1}
    mark = Caller(world.student).read("assessments/quiz")["mark"]
    assert (mark["earned"], mark["typed"]) == (0, True)


def test_a_project_keeps_its_brief_until_it_opens(world):
    rules = {"opens": (timezone.now() + DAY).isoformat()}
    world.course.assessments.create(
        slug="report",
        title="Report",
        purpose="project",
        published=True,
        rules=rules,
        instructions="The brief",
    )
    api = Caller(world.student)
    assert api.read("assessments/report")["instructions"] == ""
    with time_machine.travel(timezone.now() + 2 * DAY):
        assert api.read("assessments/report")["instructions"] == "The brief"
