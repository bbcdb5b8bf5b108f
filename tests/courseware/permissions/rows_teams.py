from tests.courseware.permissions.table import MEMBERS, STAFF, Row

ROWS = [
    Row("team", MEMBERS, lambda scene: [scene.course.id, "lab"]),
    Row("teach:teams", STAFF, lambda scene: [scene.course.id, "lab"]),
    Row("teach:move_to_team", STAFF, lambda scene: [scene.course.id, "lab", scene.student.id]),
]
