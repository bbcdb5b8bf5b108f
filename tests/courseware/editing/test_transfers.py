import io
import re
import zipfile
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from courseware import files
from courseware.assessments import loading
from courseware.bank.models import Pool, Variant
from courseware.editing import copying, questions, transfers
from courseware.jobs.runner import drain
from courseware.refusal import Refused
from tests.courseware import doing
from tests.courseware.cast import FOLDER
from tests.courseware.editing.browsing import content, edit, url

GIFT = """$CATEGORY: Geography

::Capital:: The capital of France? {=Paris ~Lyon}

::Keyless:: Which is right? {~One ~Two}

::Round:: The Earth is round. {T}
"""


def finished(transfer):
    drain()
    transfer.refresh_from_db()
    return transfer


def agreed(transfer):
    transfers.agree(finished(transfer).by, transfer.id)
    return finished(transfer)


def listed(transfer, title):
    return [line[0] for line in dict(transfer.report["lists"])[title]]


def zipped(changes=None, top="course/"):
    held = {str(p.relative_to(FOLDER)): p.read_bytes() for p in FOLDER.rglob("*") if p.is_file()}
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in (held | (changes or {})).items():
            archive.writestr(top + name, data)
    return out.getvalue()


def test_a_bank_is_previewed_with_what_is_skipped_and_then_imported_once(world, as_):
    client = as_(world.instructor)
    file = SimpleUploadedFile("Week 1.gift", GIFT.encode())
    sent = {"sort": "bank-in", "bank-file": file, "bank-use": "exam"}
    address = client.post(url(world, "transfers"), sent)["Location"]
    assert "data-refresh" in client.get(address).text
    drain()
    page = client.get(address).text
    assert "2 questions can be imported" in page
    assert re.search(r"\(Keyless\)<div class=\"hint\">\w", page)
    assert world.course.units.count() == 1
    client.post(address), client.post(address)
    drain()
    found = questions.search(world.course, topic="geography")
    assert [(q.current.use, q.current.unit, q.versions.count()) for q in found] == [
        ("exam", "week-1", 1)
    ] * 2


def test_a_corrected_bank_replaces_its_questions_except_those_edited_here(world):
    def imported(text):
        return finished(
            transfers.import_bank(world.instructor, "a.gift", text.encode(), agreed=True)
        )

    imported(GIFT)
    assert "nothing new" in imported(GIFT).report["summary"]
    capital, earth = (questions.search(world.course, w).get().slug for w in ("france", "earth"))
    edit(world, capital, prompt="Mine")
    again = imported(GIFT.replace("{T}", "{F}"))
    assert listed(again, "Kept as they were edited here") == ["Capital"]
    assert content(world.course, capital)["prompt"] == "Mine"
    assert content(world.course, earth)["answer"] is False


def test_a_file_that_is_no_bank_fails_with_its_cause(world):
    failed = finished(transfers.import_bank(world.instructor, "a.xml", b"<quiz><question"))
    assert failed.state == "failed"
    assert failed.report["summary"].startswith("Nothing was changed. a.xml: ")


def test_an_export_holds_every_question_and_no_graded_variant(world):
    done = finished(transfers.export_bank(world.instructor, variants=20))
    text = files.get(done.file).decode()
    names = [node.text for node in ElementTree.fromstring(text).findall("question/name/text")]
    assert len(names) == 4 + 20
    exported = set(re.findall(r"What is \d+ \+ \d+\?", text))
    graded = {row.data["prompt"] for row in Variant.objects.filter(pool=Pool.GRADED)}
    assert (len(exported), exported & graded) == (20, set())


def test_a_downloaded_zip_makes_the_same_course_elsewhere(world, as_):
    edit(world, "two-thirds", prompt="Mine")
    made = finished(transfers.download_course(world.instructor))
    data = as_(world.instructor).get(url(world, "transfer_file", made.id)).getvalue()
    assert agreed(transfers.upload_course(world.outsider, "c.zip", data)).state == "done"
    world.outsider.course.refresh_from_db()
    ours, theirs = (loading.authored_course(c) for c in (world.course, world.outsider.course))
    assert replace(theirs, title=ours.title) == ours
    assert not world.outsider.course.questions.filter(latest__trusted=True).exists()


def test_a_zip_is_previewed_again_if_the_course_changed_meanwhile(world):
    data = zipped({"units/01-sums/note.md": b"Theirs"})
    upload = finished(transfers.upload_course(world.instructor, "c.zip", data, overwrite=True))
    assert listed(upload, "Changes") == ["Change unit sums"]
    edit(world, "two-thirds", prompt="Mine")
    assert agreed(upload).state == "preview"
    assert listed(upload, "Changes") == ["Change unit sums", "Change question two-thirds"]
    assert world.course.units.get().note != "Theirs"
    assert agreed(upload).state == "done"
    assert world.course.units.get().note == "Theirs"


def test_a_zip_cannot_change_marks_already_given(world):
    doing.sit(world.quiz, world.student, {1: None})
    quiz = (FOLDER / "assessments/quiz.toml").read_bytes().replace(b"points = 2", b"points = 9")
    upload = transfers.upload_course(
        world.instructor, "c.zip", zipped({"assessments/quiz.toml": quiz})
    )
    assert "change their marks" in finished(upload).report["summary"]


def test_every_error_of_a_zip_is_listed_with_its_place(world):
    broken = {"units/01-sums/questions/bad.py": b"def (", "assessments/lab.toml": b"title = "}
    failed = finished(transfers.upload_course(world.instructor, "c.zip", zipped(broken, top="")))
    places = listed(failed, "Errors")
    assert places[0] == "units/01-sums/questions/bad.py, line 1"
    assert places[1].startswith("assessments/lab.toml, ")


def declaring_a_gigabyte():
    data = bytearray(zipped())
    size = data.index(b"PK\x01\x02") + 24
    data[size : size + 4] = (2**30).to_bytes(4, "little")
    return bytes(data)


@pytest.mark.parametrize(
    ("make", "told"),
    [
        (lambda: b"plain text", "not a zip"),
        (lambda: zipped()[:-40], "damaged"),
        (lambda: zipped({"units/../note.md": b""}), "leads out"),
        (lambda: zipped({"course.toml/x": b""}), "can't be unpacked"),
        (lambda: zipped({"old/course.toml": b""}), "and has 2"),
        (lambda: zipped({str(n): b"" for n in range(20_000)}), "more than 20,000 files"),
        (declaring_a_gigabyte, "more than 256 MB when unpacked"),
    ],
)
def test_an_unusable_zip_is_refused_with_its_cause(world, make, told):
    failed = finished(transfers.upload_course(world.instructor, "c.zip", make()))
    assert failed.state == "failed"
    assert told in dict(failed.report["lists"])["Errors"][0][1]


def test_only_a_few_transfers_are_under_way_at_once(world):
    for _ in range(5):
        transfers.download_course(world.instructor)
    with pytest.raises(Refused, match="under way"):
        transfers.download_course(world.instructor)


def test_a_corrected_bank_replaces_its_questions_in_next_terms_copy_too(world):
    finished(transfers.import_bank(world.instructor, "a.gift", GIFT.encode(), agreed=True))
    me = copying.start_course(world.instructor.user, "Next", "UTC", False, world.course)
    drain()
    corrected = GIFT.replace("{T}", "{F}").encode()
    again = finished(transfers.import_bank(me, "a.gift", corrected, agreed=True))
    assert listed(again, "Replacing an earlier import") == ["Round"]
