from datetime import timedelta

from django.utils import timezone

from tests.courseware.permissions.rows_portal import attempt, nothing, submission
from tests.courseware.permissions.table import INSTRUCTOR, STAFF, Row


def quiz(scene):
    return [scene.course.id, "quiz"]


def person(scene):
    return [scene.course.id, scene.student.id]


def their_quiz(scene):
    return [*quiz(scene), scene.student.id]


def sitting(scene):
    now = timezone.now()
    held = scene.exam.sittings.create(title="First", opens=now, closes=now + timedelta(hours=1))
    return [scene.course.id, "exam", held.id]


def save(scene):
    return [scene.course.id, scene.attempt.slots.first().answers.first().id]


ROWS = [
    Row("teach:new", INSTRUCTOR | {"outsider"}, nothing),
    Row("teach:course", STAFF),
    Row("teach:settings", INSTRUCTOR),
    Row("teach:audit", INSTRUCTOR),
    Row("teach:assessment", STAFF, quiz),
    Row("teach:rules", INSTRUCTOR, quiz),
    Row("teach:open_or_close", INSTRUCTOR, quiz, "post"),
    Row("teach:release", INSTRUCTOR, quiz, "post", {"release": "keys"}),
    Row("teach:new_sitting", INSTRUCTOR, lambda scene: [scene.course.id, "exam"]),
    Row("teach:sitting", INSTRUCTOR, sitting),
    Row("teach:task", STAFF, lambda scene: [scene.course.id, "line"]),
    Row("teach:people", STAFF),
    Row("teach:add_people", INSTRUCTOR, method="post"),
    Row("teach:join_code", INSTRUCTOR, method="post"),
    Row("teach:person", STAFF, person),
    Row("teach:change_person", INSTRUCTOR, person),
    Row("teach:sign_in_code", INSTRUCTOR, person, "post"),
    Row("teach:student_work", STAFF, their_quiz),
    Row("teach:extension", INSTRUCTOR, their_quiz),
    Row("teach:attempt", STAFF, attempt()),
    Row("teach:accept", STAFF, save),
    Row("teach:submission", STAFF, submission),
    Row("teach:submission_file", STAFF, submission),
]
