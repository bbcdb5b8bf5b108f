"""Every call of the API. Lists are asked for their largest page."""

import json

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from term_students import opening
from term_timing import Browser, Visit, run_jobs

from courseware import files
from courseware.api import tokens
from courseware.api.shapes import MAX_PAGE
from courseware.attempts import practice
from courseware.courses import people
from courseware.editing import transfers
from courseware.editing.models import Transfer
from courseware.gradebook.models import hand_key
from courseware.regrading.models import Regrade
from grader import questions
from tests.courseware import cast, doing


class Script(Browser):
    """A form's `file` is a name and its content. Any other form goes as JSON."""

    def __init__(self, place):
        tokens.revoke_all(place.user)
        super().__init__(authorization=f"Bearer {tokens.issue(place.user, 'A', 1, timezone.now())}")
        self.course_id = place.course_id

    def send(self, method, address, form, status):
        if "file" in form:
            return self.post(address, {"file": SimpleUploadedFile(*form["file"])}, status)
        reply = self.client.generic(method, address, json.dumps(form), "application/json")
        return self.body(reply, status)

    def reading(self, calls):
        for name, arguments in calls.items():
            named = [self.course_id, *arguments]
            yield Visit(self, f"api:{name}", named, query=lambda: f"?size={MAX_PAGE}")

    def change(self, route, *arguments, status=200, form=None, **more):
        method, name = route.split()
        named = [self.course_id, *arguments]
        return Visit(self, f"api:{name}", named, form or {}, status, method=method, **more)


def _of_a_student(student):
    script, lab = Script(student), ["lab-0", "task-0"]
    submission = student.submissions.filter(task__slug="task-0").first().id
    attempt = student.attempts.get(assessment__slug="quiz-0").id
    yield from (Visit(script, f"api:{name}") for name in ("list_courses", "list_tasks"))
    yield Visit(script, "api:unknown", form={}, method="GET", status=404)
    yield from script.reading(
        dict.fromkeys(("list_assessments", "read_own_marks"), ())
        | dict.fromkeys(("read_attempt", "list_questions"), (attempt,))
        | dict.fromkeys(("read_submission", "download_submission"), (submission,))
        | dict.fromkeys(("read_task", "list_submissions", "read_leaderboard"), lab)
        | {"read_assessment": ["quiz-0"], "download_file": [*lab, "train.csv"]}
    )
    yield from _practising(script, student)
    quiz, task = opening(student.course, "quiz-0"), opening(student.course, "lab-0")
    solution = {"file": ("solution.py", cast.REFERENCE)}
    yield script.change("POST start_attempt", "quiz-0", status=201, before=quiz)
    yield script.change("POST submit", *lab, form=solution, status=202, before=task)
    yield script.change("PUT pick_submission", *lab, form={"submission": submission}, before=task)


def _practising(script, student):
    dealt = practice.next_question(student, "unit:sums", timezone.now())
    key = questions.solution(dealt.variant.parsed, dealt.seed).raw
    yield from script.reading({"list_topics": [], "read_practice": [dealt.id]})
    yield script.change("POST deal_practice", form={"scope": "unit:sums"}, status=201)
    yield script.change("PUT answer_practice", dealt.id, form={"answer": dict(key)})


def _in_an_exam(sitter):
    script, attempt = Script(sitter), sitter.attempts.get(handed_in=None)
    yield script.change("PUT save_answer", attempt.id, 1, form={"answer": doing.key(attempt, 1)})
    yield script.change("POST leave_section", attempt.id, form={"section": 0})
    yield script.change("POST hand_in", attempt.id)


def _imports(script, teacher, roster_id):
    course = teacher.course
    roster = course.roster_uploads.get(id=roster_id)
    zipped = files.get(course.transfers.get(sort=Transfer.Sort.ZIP_OUT).file)
    load = transfers.upload_course(teacher, "course.zip", zipped).id
    run_jobs()
    yield from script.reading({"read_load": [load], "read_roster": [roster.id]})

    def previewed():
        course.transfers.filter(id=load).update(state=Transfer.State.PREVIEW)

    listed, agreed = ("class.csv", files.get(roster.file)), roster.preview["fingerprint"]
    yield script.change("POST preview_load", form={"file": ("course.zip", zipped)}, status=202)
    yield script.change("POST apply_load", load, status=202, before=previewed)
    yield script.change("POST preview_roster", form={"file": listed}, status=202)
    yield script.change("PUT map_roster", roster.id, form={"mapping": {"email": 4}}, status=202)
    yield script.change("POST apply_roster", roster.id, form={"fingerprint": agreed}, status=202)


def _regrades(script, regrade):
    asked, approval = ["quiz-0", "quiz-0-2"], {"edition": 1, "why": "It was ambiguous."}
    yield from script.reading(
        {"list_regrades": [], "read_regrade": [regrade]}
        | {"list_dealt_questions": asked[:1], "list_wordings": asked}
    )

    def in_force():
        Regrade.objects.filter(id=regrade).update(state=Regrade.State.APPLIED)

    yield script.change("POST regrade_question", *asked, form={"action": "drop"}, status=202)
    yield script.change("POST regrade_task", "task-0", form={"metric": "mae"}, status=202)
    yield script.change("POST apply_regrade", regrade, form=approval, status=202)
    yield script.change("POST refresh_regrade", regrade, status=202)
    yield script.change("POST discard_regrade", regrade)
    yield script.change("POST undo_regrade", regrade, status=202, before=in_force)


def _of_an_instructor(teacher, made):
    script, oral = Script(teacher), hand_key(teacher.course.hand_columns.get().id)
    names = people.students(teacher.course).values_list("user__username", flat=True)
    marks = [{"student": name, "mark": 7} for name in names[:1000]]
    yield Visit(script, "api:create_course", form={"title": "Another"}, status=201)
    yield from script.reading(
        dict.fromkeys(("list_people", "read_gradebook"), ())
        | {"export_gradebook": ["csv"], "list_typed_marks": [oral]}
    )
    yield script.change("PATCH set_marks", oral, form={"marks": marks})
    yield from _imports(script, teacher, made["roster_upload"])
    yield from _regrades(script, made["regrade"])


def visits(teacher, student, sitter, made):
    return [*_of_a_student(student), *_in_an_exam(sitter), *_of_an_instructor(teacher, made)]
