from courseware.gradebook.models import HandColumn
from tests.courseware.permissions.table import INSTRUCTOR, STAFF, Row


def quiz(scene):
    return [scene.course.id, "quiz"]


def oral(scene):
    column = HandColumn.objects.create(course=scene.course, title="Oral", points=5)
    return [scene.course.id, column.id]


ROWS = [
    Row("teach:gradebook", STAFF),
    Row("teach:gradebook_file", STAFF, lambda scene: [scene.course.id, "csv"]),
    Row("teach:gradebook_column", STAFF, quiz),
    Row("teach:gradebook_column", STAFF, quiz, "post"),
    Row("teach:gradebook_import", STAFF, quiz),
    Row("teach:gradebook_add", INSTRUCTOR),
    Row("teach:gradebook_settings", INSTRUCTOR, oral),
    Row("teach:gradebook_settings", INSTRUCTOR, oral, "post", {"remove": "1"}),
    Row("teach:gradebook_scheme", INSTRUCTOR),
    Row("teach:gradebook_finals", INSTRUCTOR),
    Row("teach:gradebook_finals", INSTRUCTOR, method="post", data={"action": "lock"}),
]
