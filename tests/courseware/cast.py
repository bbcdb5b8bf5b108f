"""The small course and the people in it, the same for every test."""

from functools import cache
from pathlib import Path
from types import SimpleNamespace

from django.contrib.auth.hashers import make_password

from courseware.accounts.models import User
from courseware.assessments import loading
from courseware.courses import people
from courseware.courses.models import Role
from grader.authoring.folder import load_course
from tests.journeys.site import PASSWORD

FOLDER = Path(__file__).with_name("small_course")
REFERENCE = (FOLDER / "tasks/line/reference.py").read_bytes()
STARTER = (FOLDER / "tasks/line/starter.py").read_bytes()


@cache
def _password():
    return make_password(PASSWORD)


def account(username, **more):
    names = {"first_name": "Test", "last_name": username.title()}
    return User.objects.create(username=username, password=_password(), **names | more)


def enrol(course, username, role=Role.STUDENT):
    user = account(username)
    people.enrol(course, [user], role)
    return course.enrolments.get(user=user)


def create():
    """Each name is an enrolment, and a username. `outsider` teaches another course."""
    teaching = people.create_course(account("instructor", can_teach=True), "A small course")
    course = teaching.course
    course.secret = "the same data and variants in every run"
    course.save()
    cast = SimpleNamespace(
        course=course,
        instructor=teaching,
        assistant=enrol(course, "assistant", Role.ASSISTANT),
        student=enrol(course, "student"),
        classmate=enrol(course, "classmate"),
        outsider=people.create_course(account("outsider", can_teach=True), "Another course"),
    )
    loading.apply(course, loading.plan(course, load_course(FOLDER)))
    return cast
