from django.utils import timezone

from courseware.projects import uploading
from tests.courseware.marking import scenes
from tests.courseware.permissions.table import MEMBERS, OWNER, STAFF, Row


def _project(scene):
    work = scenes.declare(scene, "project", [{"criterion": "Report"}], purpose="project")
    uploading.hand_in(work, scene.student, [uploading.Sent("report.pdf", b"x")], timezone.now())
    return [scene.course.id, work.slug]


def _upload(scene):
    return [_project(scene)[0], scene.student.uploads.get().id]


ROWS = [
    Row("project", MEMBERS, _project),
    Row("project_file", OWNER, _upload),
    Row("teach:project", STAFF, _project),
    Row("teach:mark_project", STAFF, lambda scene: [*_project(scene), scene.student.id]),
    Row("teach:project_file", STAFF, _upload),
]
