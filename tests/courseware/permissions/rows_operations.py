from django.utils import timezone

from courseware.jobs.runner import drain
from courseware.privacy import exporting
from courseware.privacy.models import Erasure
from tests.courseware.permissions.table import OWNER, SIGNED_IN, STAFF, Row

ADMINISTRATOR = frozenset()  # nobody in the cast is one


def nothing(scene):
    return []


def student(scene):
    return [scene.student.user_id]


def exported(scene):
    exporting.order(scene.student.user, False, timezone.now())
    drain()
    return []


ROWS = [
    Row("status", ADMINISTRATOR, nothing),
    Row("course_status", STAFF),
    Row("metrics", frozenset(), nothing),
    Row("own_data", SIGNED_IN, nothing),
    Row("own_data_file", OWNER, exported),
    Row("personal_data", ADMINISTRATOR, nothing),
    Row("person_data", ADMINISTRATOR, student),
    Row("person_data_file", ADMINISTRATOR, student),
    Row("erase_person", ADMINISTRATOR, student, "post", {"username": "student"}),
    Row("erasure", ADMINISTRATOR, lambda scene: [Erasure.objects.create().id]),
]
