from tests.courseware.permissions.table import STAFF, Row

ROWS = [
    Row("teach:gradebook", STAFF),
    Row("teach:gradebook_file", STAFF, lambda scene: [scene.course.id, "csv"]),
]
