"""A project and a pick are judged by when they arrived, however long they waited their turn."""

from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from courseware.arrival import ARRIVED
from tests.courseware import doing
from tests.courseware.cast import REFERENCE
from tests.courseware.marking import scenes

WAITS = [(-1, True), (30, False)]  # seconds past the deadline on arrival, and whether it is taken


def close(world, work, time_machine, seconds):
    """Moves to a minute after the deadline, and gives what the server notes of a request."""
    closes = timezone.now() + timedelta(hours=1)
    doing.set_rules(world, work, closes=closes, late=[])
    time_machine.move_to(closes + timedelta(minutes=1))
    return {ARRIVED: closes + timedelta(seconds=seconds)}


@pytest.mark.parametrize(("seconds", "taken"), WAITS)
def test_a_projects_file_is_judged_by_its_arrival(world, as_, time_machine, seconds, taken):
    work = scenes.declare(world, "project", [{"criterion": "Text", "points": 5}], purpose="project")
    noted = close(world, work, time_machine, seconds)
    form = {"files": SimpleUploadedFile("report.pdf", b"A report")}
    as_(world.student).post(reverse("project", args=[world.course.id, "project"]), form, **noted)
    assert [upload.at for upload in work.uploads.all()] == [noted[ARRIVED]] * taken


@pytest.mark.parametrize(("seconds", "taken"), WAITS)
def test_a_pick_is_judged_by_its_arrival(world, as_, time_machine, seconds, taken):
    submission = doing.submit(world.lab, world.student, REFERENCE)
    noted = close(world, world.lab, time_machine, seconds)
    url = reverse("pick", args=[world.course.id, "lab", world.task.slug])
    as_(world.student).post(url, {"submission": submission.id}, **noted)
    submission.refresh_from_db()
    assert submission.picked == taken
