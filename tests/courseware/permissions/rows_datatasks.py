from courseware.datatasks import drafts
from tests.courseware.permissions.table import INSTRUCTOR, Row


def _draft(scene):
    return [scene.course.id, drafts.start(scene.instructor, "table.csv", b"a,b\n1,2\n").id]


ROWS = [
    Row("teach:new_task", INSTRUCTOR),
    Row("teach:task_columns", INSTRUCTOR, _draft),
    Row("teach:task_draft", INSTRUCTOR, _draft),
    Row("teach:discard_draft", INSTRUCTOR, _draft, "post"),
]
