from django.utils import timezone

from tests.courseware.permissions.rows_portal import attempt, nothing
from tests.courseware.permissions.table import ANYONE, INSTRUCTOR, STAFF, Row


def exam(scene):
    return [scene.course.id, "exam"]


def candidate(scene):
    return [*exam(scene), scene.student.id]


def device(scene):
    seen = scene.attempt.devices.create(token="0" * 32, number=1, first_seen=timezone.now())
    return [scene.course.id, seen.id]


ROWS = [
    Row("exam_code", ANYONE, nothing),
    Row("teach:invigilate", STAFF, exam),
    Row("teach:conditions", INSTRUCTOR, exam),
    Row("teach:announce", STAFF, exam, "post", {"text": "Ten minutes left"}),
    Row("teach:take_down", STAFF, exam, "post"),
    Row("teach:time_for_all", STAFF, exam),
    Row("teach:candidate", STAFF, candidate),
    Row("teach:exam_pass", STAFF, candidate, "post"),
    Row("teach:add_time", STAFF, attempt()),
    Row("teach:end_attempt", STAFF, attempt()),
    Row("teach:reopen", STAFF, attempt()),
    Row("teach:device", STAFF, device, "post"),
    Row("teach:papers", STAFF, exam),
    Row("teach:prepare_papers", INSTRUCTOR, exam, "post"),
    Row("teach:print_papers", STAFF, exam),
    Row("teach:print_keys", STAFF, exam),
    Row("teach:paper_marks", STAFF, exam),
]
