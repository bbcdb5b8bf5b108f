from courseware.accounts import codes
from tests.courseware.permissions.table import ANYONE, MEMBERS, OWNER, SIGNED_IN, Row


def nothing(scene):
    return []


def attempt(*more):
    return lambda scene: [scene.course.id, scene.attempt.id, *more]


def task(*more):
    return lambda scene: [scene.course.id, "lab", "line", *more]


def submission(scene):
    return [scene.course.id, scene.submission.id]


def practice(scene):
    return [scene.course.id, scene.practice.id]


ROWS = [
    Row("healthz", ANYONE, nothing),
    Row("sign_in", ANYONE, nothing),
    Row("enter_code", ANYONE, nothing),
    Row("welcome", ANYONE, lambda scene: codes.issue([scene.student.user])),
    Row("join", ANYONE, lambda scene: [scene.course.join_code]),
    Row("sign_out", SIGNED_IN, nothing, "post"),
    Row("account", SIGNED_IN, nothing),
    Row("home", SIGNED_IN, nothing),
    Row("course", MEMBERS),
    Row("marks", MEMBERS),
    Row("unit", MEMBERS, lambda scene: [scene.course.id, "sums"]),
    Row("practice", MEMBERS),
    Row("practice_next", MEMBERS, method="post", data={"scope": "unit:sums"}),
    Row("practice_question", OWNER, practice),
    Row("practice_read", OWNER, practice, "post"),
    Row("assessment", MEMBERS, lambda scene: [scene.course.id, "quiz"]),
    Row("start", MEMBERS, lambda scene: [scene.course.id, "quiz"], "post"),
    Row("attempt", OWNER, attempt()),
    Row("question", OWNER, attempt(1)),
    Row("save", OWNER, attempt(2), "post"),
    Row("flag", OWNER, attempt(1), "post"),
    Row("pulse", OWNER, attempt()),
    Row("paper", OWNER, attempt()),
    Row("summary", OWNER, attempt()),
    Row("hand_in", OWNER, attempt(), "post"),
    Row("task", MEMBERS, task()),
    Row("task_file", MEMBERS, task("train.csv")),
    Row("submit", MEMBERS, task(), "post", {"code": "model = 1"}),
    Row("pick", MEMBERS, task(), "post"),
    Row("submission", OWNER, submission),
    Row("submission_progress", OWNER, submission),
    Row("submission_file", OWNER, submission),
]
