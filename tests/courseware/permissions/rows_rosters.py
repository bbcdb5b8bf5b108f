from courseware.rosters import uploads
from tests.courseware.permissions.table import ANYONE, INSTRUCTOR, SIGNED_IN, STAFF, Row


def upload(scene):
    return [scene.course.id, uploads.start(scene.instructor, "class.csv", b"Username\nnew\n").id]


ROWS = [
    Row("reset_password", ANYONE, lambda scene: []),
    Row("own_email", SIGNED_IN, lambda scene: []),
    Row("teach:roster", INSTRUCTOR),
    Row("teach:roster_upload", INSTRUCTOR, upload),
    Row("teach:matches", INSTRUCTOR),
    Row("teach:merge", INSTRUCTOR, lambda scene: [scene.course.id, scene.student.id]),
    Row("teach:print_codes", INSTRUCTOR, method="post"),
    Row("teach:invite", INSTRUCTOR, method="post"),
    Row("teach:exports", STAFF),
    Row("teach:export", STAFF, lambda scene: [scene.course.id, "canvas"]),
]
