from tests.courseware.permissions.table import STAFF, Row


def _quiz(scene):
    return [scene.course.id, "quiz"]


def _pair(scene):
    return [scene.course.id, "line", scene.submission.id, scene.submission.id]


ROWS = [
    Row("teach:analysis", STAFF, _quiz),
    Row("teach:analysis", STAFF, _quiz, "post"),
    Row("teach:insights", STAFF),
    Row("teach:behind", STAFF),
    Row("teach:mastery", STAFF),
    Row("teach:task_insights", STAFF, lambda scene: [scene.course.id, "line"]),
    Row("teach:compare", STAFF, _pair),
]
