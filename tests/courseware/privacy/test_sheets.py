"""An uploaded sheet of marks is kept only for its preview."""

from datetime import timedelta
from hashlib import sha256

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from courseware import files
from courseware.jobs import runner
from courseware.jobs.registry import CHORES
from courseware.privacy import stored
from courseware.privacy.names import names_of
from courseware.rosters import uploads

SHEET = b"Username,Mark\nstudent,1\nclassmate,2\n"
DIGEST = sha256(SHEET).hexdigest()


def upload(world, client):
    url = reverse("teach:gradebook_import", args=[world.course.id, "quiz"])
    return client.post(url, {"file": SimpleUploadedFile("marks.csv", SHEET)})["Location"]


def kept_after(time_machine, hours):
    time_machine.shift(timedelta(hours=hours))
    runner.find_work()
    next(chore for chore in CHORES if chore.__name__ == "discard_old").__wrapped__()
    return DIGEST in set(files.digests())


def test_it_goes_a_day_after_it_was_last_uploaded(world, as_, time_machine):
    time_machine.move_to(timezone.now())
    upload(world, as_(world.instructor))
    assert kept_after(time_machine, 23)
    preview = upload(world, as_(world.instructor))
    assert kept_after(time_machine, 23)
    assert not kept_after(time_machine, 2)
    assert "Choose it again" in as_(world.instructor).get(preview, follow=True).text


def test_it_stays_while_a_row_names_the_same_content(world, as_, time_machine):
    time_machine.move_to(timezone.now())
    upload(world, as_(world.instructor))
    uploads.start(world.instructor, "roster.csv", SHEET)
    assert kept_after(time_machine, 25)


def test_erasing_somebody_on_it_need_not_wait_for_that(world, as_):
    upload(world, as_(world.instructor))
    assert DIGEST in stored.strays([names_of(world.classmate.user, world.course.id)])
