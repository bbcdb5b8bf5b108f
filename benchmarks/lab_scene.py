"""A course with one workload as its lab. It runs with Django set up on the site's data."""

import shutil
from pathlib import Path

from django.conf import settings
from exam_scene import course_with_students
from grading_workloads import WORKLOADS

from grader.authoring.folder import load_course
from tests.courseware import cast

LAB = """title = "Lab"
unit = "sums"
published = true
submissions_a_day = 1000
submissions_a_minute = 60
items = [{ task = "work", points = 10 }]
"""


def lab(workload, students):
    folder = Path(shutil.copytree(cast.FOLDER, settings.DATA_DIR.with_name("course")))
    shutil.rmtree(folder / "tasks/line")
    (folder / "assessments/exam.toml").unlink()
    (folder / "assessments/lab.toml").write_text(LAB)
    WORKLOADS[workload].write(folder / "tasks/work")
    (folder / "tasks/work/prompt.md").write_text("Predict `y`.")
    (folder / "tasks/work/starter.py").write_text("model = None\n")
    return course_with_students("student", load_course(folder), students)
