"""The course behind the fault drill. It runs with Django set up on the site's data."""

import shutil
import tempfile
from hashlib import sha256
from pathlib import Path

import faults_task
from django.db import close_old_connections
from exam_scene import course_with_students

from courseware import files
from courseware.grading.models import Submission
from grader.authoring.folder import load_course
from tests.courseware import cast

LAB = """title = "Lab"
published = true
submissions_a_day = 1000
submissions_a_minute = 60
items = [{ task = "work", points = 10 }]
"""


def course(students):
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(shutil.copytree(cast.FOLDER, Path(temporary, "course")))
        shutil.rmtree(folder / "tasks/line")
        (folder / "assessments/lab.toml").write_text(LAB)
        faults_task.write(folder / "tasks/work")
        return course_with_students("sitter", load_course(folder), students)


def lost_files():
    """Submitted files and their predictions that the store no longer holds whole."""
    close_old_connections()
    named = Submission.objects.values_list("file", "result__predictions")
    wanted = {digest for row in named for digest in row if digest}
    stored = wanted.intersection(files.digests())
    return len(wanted) - sum(sha256(files.get(each)).hexdigest() == each for each in stored)
