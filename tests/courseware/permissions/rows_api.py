from courseware.editing import transfers
from courseware.editing.models import Transfer
from courseware.jobs.runner import drain
from courseware.regrading import deciding, proposing
from courseware.rosters import uploads
from grader import questions
from tests.courseware import doing
from tests.courseware.api.calling import ROSTER, upload
from tests.courseware.cast import STARTER
from tests.courseware.permissions.table import (
    ANYONE,
    INSTRUCTOR,
    MEMBERS,
    OWNER,
    SIGNED_IN,
    STAFF,
    Row,
)


def _none(scene):
    return []


def _named(*names):
    return lambda scene: [scene.course.id, *names]


def _attempt(*more):
    return lambda scene: [scene.course.id, scene.attempt.id, *more]


def _submission(scene):
    return [scene.course.id, scene.submission.id]


def _practice(scene):
    return [scene.course.id, scene.practice.id]


def _right_answer(scene):
    return {"answer": questions.solution(scene.practice.variant.parsed, scene.practice.seed).raw}


def _board(scene):
    doing.set_rules(scene, scene.lab, leaderboard="names")
    return _task(scene)


def _load(scene):
    load = transfers.upload_course(scene.instructor, "course.zip", b"unread")
    Transfer.objects.filter(id=load.id).update(state=Transfer.State.PREVIEW)
    return [scene.course.id, load.id]


def _roster(scene):
    scene.roster = uploads.start(scene.instructor, "roster.csv", ROSTER)
    drain()
    scene.roster.refresh_from_db()
    return [scene.course.id, scene.roster.id]


def _regrade(scene):
    question = scene.course.questions.get(slug="two-thirds")
    scene.regrade = proposing.drop(scene.instructor, scene.quiz, question)
    drain()
    return [scene.course.id, scene.regrade.id]


def _applied(scene):
    arguments = _regrade(scene)
    deciding.apply(scene.instructor, scene.regrade, 1, "It was not taught")
    drain()
    return arguments


def _file(content, name):
    return lambda scene: upload(content, name)


def _fingerprint(scene):
    return {"fingerprint": scene.roster.preview["fingerprint"]}


_task, _question = _named("lab", "line"), _named("quiz", "two-thirds")

ROWS = [
    Row("api_tokens", SIGNED_IN, _none),
    Row("api_tokens", SIGNED_IN, _none, "post", {"revoke": "1"}),
    Row("api_reference", ANYONE, _none),
    Row("api_client", ANYONE, _none),
    Row("api_schema", ANYONE, _none),
    Row("api:unknown", frozenset(), _none),
    Row("api:list_courses", SIGNED_IN, _none),
    Row("api:create_course", INSTRUCTOR | {"outsider"}, _none, "post", {"title": "New"}),
    Row("api:list_assessments", MEMBERS),
    Row("api:read_assessment", MEMBERS, _named("quiz")),
    Row("api:start_attempt", MEMBERS, _named("quiz"), "post"),
    Row("api:read_attempt", OWNER, _attempt()),
    Row("api:list_questions", OWNER, _attempt()),
    Row("api:save_answer", OWNER, _attempt(1), "put", {"answer": {}}),
    Row("api:leave_section", OWNER, _attempt(), "post", {"section": 0}),
    Row("api:hand_in", OWNER, _attempt(), "post"),
    Row("api:list_topics", MEMBERS),
    Row("api:deal_practice", MEMBERS, _named(), "post", {"scope": "unit:sums"}),
    Row("api:read_practice", OWNER, _practice),
    Row("api:answer_practice", OWNER, _practice, "put", _right_answer),
    Row("api:list_tasks", SIGNED_IN, _none),
    Row("api:read_task", MEMBERS, _task),
    Row("api:download_file", MEMBERS, _named("lab", "line", "train.csv")),
    Row("api:read_leaderboard", MEMBERS, _board),
    Row("api:submit", MEMBERS, _task, "post", _file(STARTER, "solution.py")),
    Row("api:list_submissions", MEMBERS, _task),
    Row("api:pick_submission", MEMBERS, _task, "put", {"submission": None}),
    Row("api:read_submission", OWNER, _submission),
    Row("api:download_submission", OWNER, _submission),
    Row("api:read_own_marks", MEMBERS),
    Row("api:preview_load", INSTRUCTOR, _named(), "post", _file(b"unread", "course.zip")),
    Row("api:read_load", INSTRUCTOR, _load),
    Row("api:apply_load", INSTRUCTOR, _load, "post"),
    Row("api:list_people", STAFF),
    Row("api:preview_roster", INSTRUCTOR, _named(), "post", _file(ROSTER, "roster.csv")),
    Row("api:read_roster", INSTRUCTOR, _roster),
    Row("api:map_roster", INSTRUCTOR, _roster, "put", {"mapping": {"username": 2}}),
    Row("api:apply_roster", INSTRUCTOR, _roster, "post", _fingerprint),
    Row("api:read_gradebook", STAFF),
    Row("api:export_gradebook", STAFF, _named("csv")),
    Row("api:list_typed_marks", STAFF, _named("quiz")),
    Row("api:set_marks", STAFF, _named("quiz"), "patch", {"marks": []}),
    Row("api:list_dealt_questions", INSTRUCTOR, _named("quiz")),
    Row("api:list_wordings", INSTRUCTOR, _question),
    Row("api:regrade_question", INSTRUCTOR, _question, "post", {"action": "drop"}),
    Row("api:regrade_task", INSTRUCTOR, _named("line"), "post", {"metric": "r2"}),
    Row("api:list_regrades", INSTRUCTOR),
    Row("api:read_regrade", INSTRUCTOR, _regrade),
    Row("api:apply_regrade", INSTRUCTOR, _regrade, "post", {"edition": 1, "why": "Not taught"}),
    Row("api:refresh_regrade", INSTRUCTOR, _regrade, "post"),
    Row("api:discard_regrade", INSTRUCTOR, _regrade, "post"),
    Row("api:undo_regrade", INSTRUCTOR, _applied, "post"),
]
