import io
import json
import zipfile
from datetime import timedelta

import time_machine
from django.urls import reverse
from django.utils import timezone

from courseware import files
from courseware.api.models import Token
from courseware.attempts import scheduling
from courseware.jobs.runner import drain
from courseware.privacy import exporting
from courseware.privacy.models import Export
from tests.courseware import doing
from tests.courseware.marking import scenes
from tests.courseware.privacy import term


def exported(user, whole):
    exporting.write(user, whole, out := io.BytesIO())
    archive = zipfile.ZipFile(out)
    account, course = (each["tables"] for each in json.loads(archive.read("data.json"))["chapters"])
    return account | course, archive


def test_a_students_own_copy_holds_their_work_but_nothing_unreleased(world):
    me = term.live_through(world)
    tables, archive = exported(me.user, whole=False)
    page = archive.read("index.html").decode()
    assert tables["Profile"][0]["Student id"] == term.NUMBER
    assert tables["Devices"][0]["Addresses"] == term.ADDRESS
    assert tables["Personal tokens"][0]["Name"] == "zqcanary-laptop"
    assert tables["Sums quiz: attempt 1"][1]["Answer"].endswith("0.5")
    assert tables["Sums quiz: attempt 1"][1]["Mark"] is None
    assert tables["Reviews"][0]["Reply"] == "zqcanaryly answered"
    first = tables["Line lab: submissions"][0]
    assert archive.read(first["File"]) == term.OWN_CODE
    assert first["On public rows"]
    assert not first["On private rows"]
    marks = {row["For"]: row["Mark"] for row in tables["Marks"]}
    assert (marks["Sums exam"], marks["Project"], marks["Essay"]) == (None, None, None)
    assert "Final mark" not in marks
    secrets = [Token.objects.get().digest, me.user.password]
    for hidden in ["Unreleased", "An essay", "A sound", "Spoke of", "itis", "lassmate", *secrets]:
        assert hidden not in page

    whole, archive = exported(me.user, whole=True)
    assert whole["Line lab: submissions"][0]["On private rows"]
    assert whole["Sums exam: attempt 1"][3]["Comments"] == "Unreleased zqcanaryish remark"
    assert b"lassmate" not in archive.read("index.html")

    scenes.release(world, world.exam, "marks", "keys")
    scheduling.close_now(world.instructor, world.lab, timezone.now())
    scheduling.close_now(world.instructor, world.course.assessments.get(slug="paired"), term.now())
    with time_machine.travel(timezone.now() + timedelta(hours=1)):
        tables, _ = exported(me.user, whole=False)
    assert tables["Sums exam: attempt 1"][3]["Mark"] == "3"
    assert tables["Line lab: submissions"][0]["On private rows"]


def test_an_answer_stays_text_and_a_files_name_stays_inside_the_zip(world):
    scenes.essay(world, world.student, "<script>alert(1)</script>")
    doing.submit(world.lab, world.student, b"x = 1", name="..:<a>.py", grade=False)
    _, archive = exported(world.student.user, whole=True)
    assert b"&lt;script&gt;" in archive.read("index.html")
    assert archive.namelist()[2].endswith("-a.py")


def test_a_copy_is_made_by_a_job_not_too_often_and_kept_for_a_day(world, as_):
    client = as_(world.student)
    assert "being made" in client.post(reverse("own_data"), follow=True).text
    drain()
    assert b"".join(client.get(reverse("own_data_file")).streaming_content).startswith(b"PK")
    assert "last ten minutes" in client.post(reverse("own_data")).text
    digest = Export.objects.get().file
    with time_machine.travel(timezone.now() + timedelta(hours=25)):
        assert client.get(reverse("own_data_file")).status_code == 404
        exporting.discard_old()
    assert digest not in set(files.digests())
