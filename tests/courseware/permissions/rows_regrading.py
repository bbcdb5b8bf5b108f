from courseware.regrading import proposing
from tests.courseware.permissions.table import INSTRUCTOR, STAFF, Row


def _regrade(scene):
    question = scene.course.questions.get(slug="two-thirds")
    return [scene.course.id, proposing.drop(scene.instructor, scene.quiz, question).id]


def _question(scene):
    return [scene.course.id, "quiz", "two-thirds"]


ROWS = [
    Row("teach:regrades", INSTRUCTOR),
    Row("teach:regrade", INSTRUCTOR, _regrade),
    Row("teach:regrade", INSTRUCTOR, _regrade, "post", {"action": "discard"}),
    Row("teach:regrade_questions", INSTRUCTOR, lambda scene: [scene.course.id, "quiz"]),
    Row("teach:regrade_question", INSTRUCTOR, _question),
    Row("teach:regrade_question", INSTRUCTOR, _question, "post", {"action": "drop"}),
    Row("teach:regrade_task", INSTRUCTOR, lambda scene: [scene.course.id, "line"]),
    Row("teach:regrade_submission", STAFF, lambda s: [s.course.id, s.submission.id], "post"),
]
