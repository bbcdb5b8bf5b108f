from tests.courseware import doing
from tests.courseware.permissions.table import INSTRUCTOR, MEMBERS, STAFF, Row


def _board(scene):
    doing.set_rules(scene, scene.lab, leaderboard="aliases")
    return [scene.course.id, "lab", "line"]


ROWS = [
    Row("leaderboard", MEMBERS, _board),
    Row("teach:leaderboard", STAFF, _board),
    Row("teach:competition", INSTRUCTOR, lambda scene: [scene.course.id, "lab"]),
]
