"""Calling the API as one of the cast."""

import io
import zipfile

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone

from courseware.api import tokens
from courseware.jobs.runner import drain
from tests.courseware.cast import FOLDER

LINE = "assessments/lab/tasks/line"
ROSTER = b"First name,Last name,Username\nTest,Newcomer,newcomer\nTest,Student,student\n"


class Caller(Client):
    """A path with no leading slash lies within their course. A body with no file goes as JSON."""

    def __init__(self, enrolment, **defaults):
        self.token = tokens.issue(enrolment.user, "Tests", 365, timezone.now())
        self.base = f"/api/v1/courses/{enrolment.course_id}/"
        super().__init__(headers={"Authorization": f"Bearer {self.token}"}, **defaults)

    def generic(self, method, path, *more, **options):
        whole = path if path.startswith("/") else self.base + path
        return super().generic(method, whole, *more, **options)

    def post(self, path, data=None, **options):
        if not (isinstance(data, dict) and "file" in data):
            options["content_type"] = "application/json"
        return super().post(path, data, **options)

    def put(self, path, data="", **options):
        return super().put(path, data, "application/json", **options)

    def patch(self, path, data="", **options):
        return super().patch(path, data, "application/json", **options)

    def read(self, path, **query):
        return ok(self.get(path, query))

    def send(self, code, name="solution.py", task=LINE, key="", **fields):
        data, headers = upload(code, name) | fields, {"Idempotency-Key": key}
        return self.post(f"{task}/submissions", data, headers=headers)

    def graded(self, code, **options):
        sent = ok(self.send(code, **options))
        drain()
        return self.read(f"submissions/{sent['id']}")


def ok(response):
    assert response.status_code < 300, response.content
    return response.json()


def cause(response, status):
    """Also checks that the error has the one shape."""
    assert response.status_code == status, response.content
    assert list(response.json()) == ["error"]
    return response.json()["error"]


def upload(content, name):
    return {"file": SimpleUploadedFile(name, content)}


def course_zip(changes=None):
    """The small course, with some files' text changed."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path in FOLDER.rglob("*"):
            if path.is_file() and "__pycache__" not in path.parts:
                name = str(path.relative_to(FOLDER))
                archive.writestr(name, (changes or {}).get(name, path.read_bytes()))
    return packed.getvalue()
