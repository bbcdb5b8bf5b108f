from datetime import UTC, datetime, timedelta
from fractions import Fraction

import pytest
import time_machine
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from courseware.assessments import teams
from courseware.assessments.windows import Allowance
from courseware.attempts import scheduling
from courseware.gradebook.cells import State
from courseware.jobs.runner import drain
from courseware.projects import uploading
from courseware.projects.parties import party_of
from courseware.projects.uploading import Sent
from courseware.refusal import Refused
from tests.courseware import cast, doing
from tests.courseware.marking import scenes
from tests.courseware.marking.scenes import as_drawn, url, words

CLOSES = datetime(2040, 3, 1, 12, tzinfo=UTC)
RULES = {"purpose": "project", "team_size": 3, "closes": CLOSES}
LATE = {"late": [{"days": 2, "penalty": "0.25"}]}
REPORT, SLIDES = {"criterion": "Report", "points": 5}, {"criterion": "Slides", "points": 2}
DISCUSSION = {"criterion": "Discussion", "points": 3, "individual": True}


@pytest.fixture
def project(world):
    """`student` and `classmate` are a team."""
    work = scenes.declare(world, "project", [REPORT, SLIDES, DISCUSSION], **RULES, **LATE)
    world.team = teams.create(work, world.student, "Residuals", timezone.now())
    teams.join(work, world.classmate, world.team.code, timezone.now())
    return work


def send(project, student, name="report.pdf", content=b"A report", at=None):
    return uploading.hand_in(project, student, [Sent(name, content)], at or timezone.now())


def filled(page, *points, **more):
    """Points in the order of the page's boxes."""
    data = {k: v for form in page.context["forms"] for k, v in as_drawn(form).items()}
    boxes = [name for name in data if "points" in name]
    return data | dict(zip(boxes, points, strict=False)) | {"stamp": page.context["stamp"]} | more


def mark(world, client, student, *points, **more):
    address = url(world, "teach:mark_project", "project", student.id)
    return client.post(address, filled(client.get(address), *points, **more))


def marks(project, *students):
    cells = (doing.cell(project, student) for student in students)
    return [cell.earned if cell.state is State.MARKED else cell.state for cell in cells]


def test_members_share_the_team_mark_and_each_has_their_own(world, project, as_):
    send(project, world.student)
    assert marks(project, world.student, world.classmate) == [State.WAITING] * 2
    mark(world, as_(world.assistant), world.classmate, "4", "1.5", "3")
    assert marks(project, world.student, world.classmate) == [8.5, State.WAITING]
    mark(world, as_(world.instructor), world.student, "4", "1.5", "3", "0")
    assert marks(project, world.student, world.classmate) == [8.5, 5.5]


def test_a_student_alone_is_marked_on_every_criterion(world, project, as_):
    alone = cast.enrol(world.course, "alone")
    send(project, alone)
    assert "less than or equal to 5" in mark(world, as_(world.assistant), alone, "5.5").text
    mark(world, as_(world.assistant), alone, "5", "2", "1")
    assert marks(project, alone, world.student) == [8, State.NOT_YET]


def test_marks_and_comments_wait_for_release_and_individual_ones_stay_private(world, project, as_):
    send(project, world.student)
    comments = {"for-team-comment": "Clear plots", f"for-{world.classmate.id}-comment": "Unsure"}
    mark(world, as_(world.assistant), world.student, "4", "2", "3", "1.25", **comments)
    address = url(world, "project", "project")
    early = words(as_(world.student).get(address))
    assert "Clear plots" not in early
    assert "4 / 5" not in early
    scenes.release(world, project, "marks")
    mine, theirs = (words(as_(who).get(address)) for who in (world.student, world.classmate))
    for expected in ("9 / 10", "Report 4 / 5", "Clear plots", "Ask for a review"):
        assert expected in mine
    assert ("Unsure" in mine, "1.25" in mine, "Unsure" in theirs) == (False, False, True)


def test_files_are_kept_in_every_version_and_download_only_for_the_team(world, project, as_):
    client = as_(world.student)
    for content in (b"<script>1</script>", b"<script>2</script>"):
        sent = {"files": SimpleUploadedFile("café.html", content)}
        page = client.post(url(world, "project", "project"), sent, follow=True)
    party = party_of(project, world.classmate)
    assert f"Your receipt is {party.receipt}" in page.text
    assert world.classmate.attempts.get().receipt == party.receipt
    assert party.files == party.uploads[1:]
    address = url(world, "project_file", party.uploads[0].id)
    got = as_(world.classmate).get(address)
    assert got.getvalue() == b"<script>1</script>"
    assert got["Content-Disposition"].startswith("attachment")
    assert got["Content-Type"] == "application/octet-stream"
    assert as_(cast.enrol(world.course, "rival")).get(address).status_code == 404


def test_a_name_is_the_same_with_any_folder_or_spelling_of_its_accent(world, project):
    send(project, world.student, "C:\\work\\café.pdf", b"1")
    send(project, world.classmate, "../cafe\u0301.pdf\r\n", b"2")
    assert [upload.name for upload in party_of(project, world.student).files] == ["café.pdf"]


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        (lambda: [Sent("b", b"")], "b is empty"),
        (lambda: [Sent("..", b"x")], "a name"),
        (lambda: [Sent("b" * 201, b"x")], "a name"),
        (lambda: [Sent("a", b"y")], "same name"),
        (lambda: [Sent("b", bytes(20 * 1024**2))], "20 MB"),
        (lambda: [Sent(str(n), b"x") for n in range(20)], "at most 20 files"),
    ],
)
def test_one_bad_file_refuses_them_all(world, project, more, cause):
    with pytest.raises(Refused, match=cause):
        uploading.hand_in(project, world.student, [Sent("a", b"x"), *more()], timezone.now())
    assert (project.uploads.count(), project.attempts.count()) == (0, 0)


def test_earlier_versions_count_towards_the_limit_of_uploads(world, project):
    for version in range(5):
        sent = [Sent(str(n), b"%d" % version) for n in range(20)]
        uploading.hand_in(project, world.student, sent, timezone.now())
    with pytest.raises(Refused, match="100 uploads"):
        send(project, world.classmate, "0")


def test_a_withdrawn_file_stays_in_the_history_and_the_last_cannot_go(world, project, as_):
    send(project, world.student, "wrong.pdf"), send(project, world.student)
    wrong, right = project.uploads.all()
    client, address = as_(world.classmate), url(world, "project", "project")
    assert (
        "wrong.pdf was withdrawn" in client.post(address, {"withdraw": wrong.id}, follow=True).text
    )
    assert "your only file" in client.post(address, {"withdraw": right.id}, follow=True).text
    assert party_of(project, world.student).files == [right]


@pytest.mark.parametrize(
    ("after", "points"), [(timedelta(seconds=9), 8), (timedelta(seconds=11), 6), (timedelta(2), 6)]
)
def test_the_last_upload_decides_the_late_penalty(world, project, as_, after, points):
    send(project, world.student)
    send(project, world.classmate, "slides.pdf", at=CLOSES + after)
    mark(world, as_(world.assistant), world.student, "5", "2", "1", "1")
    assert marks(project, world.student, world.classmate) == [points] * 2


def test_sending_the_same_file_again_or_marking_late_costs_nothing(world, project, as_):
    alone = cast.enrol(world.course, "alone")
    send(project, world.student)
    with time_machine.travel(CLOSES + timedelta(1)):
        assert send(project, world.student) == 0
        page = as_(world.student).get(url(world, "project", "project"))
        assert "you lose 25%; Test Classmate loses 25%." in words(page)
        mark(world, as_(world.assistant), world.student, "5", "2", "3", "3")
        mark(world, as_(world.assistant), alone, "5", "2", "3")
        assert marks(project, world.student, alone) == [10, 10]


def test_files_are_taken_only_in_the_students_own_window(world, project):
    after, now = CLOSES + timedelta(3), timezone.now()
    scheduling.extend(world.instructor, project, world.classmate, Allowance(closes=after), "", now)
    with pytest.raises(Refused, match="It has closed"):
        send(project, world.student, at=after)
    assert send(project, world.classmate, at=after) == 1
    doing.set_rules(world, project, opens=CLOSES - timedelta(1))
    with pytest.raises(Refused, match="not opened"):
        send(project, world.student)


def test_a_stale_form_is_refused_and_keeps_what_was_typed(world, project, as_):
    send(project, world.student)
    slow, address = (
        as_(world.instructor),
        url(world, "teach:mark_project", "project", world.student.id),
    )
    opened = slow.get(address)
    mark(world, as_(world.assistant), world.classmate, "5", "2", "3", "3")
    refused = slow.post(address, filled(opened, "1", "1", "1", "1", **{"for-team-comment": "Thin"}))
    assert "have changed since you opened" in refused.text
    assert "Thin" in refused.text
    assert marks(project, world.student) == [10]
    slow.post(address, filled(refused))
    assert marks(project, world.student) == [3]


def test_files_changed_after_marking_are_looked_at_again(world, project, as_):
    send(project, world.student)
    mark(world, as_(world.assistant), world.student, "5", "2", "3", "3")
    send(project, world.student, content=b"Rewritten")
    assert marks(project, world.classmate) == [State.WAITING]
    mark(world, as_(world.assistant), world.student)
    assert marks(project, world.classmate) == [10]


def test_files_and_the_team_mark_stay_with_the_team_when_staff_move_people(world, project, as_):
    send(project, world.student)
    with pytest.raises(Refused, match="team is fixed"):
        teams.leave(project, world.classmate, timezone.now())
    client, newcomer = as_(world.assistant), cast.enrol(world.course, "newcomer")
    mark(world, client, world.student, "4", "2", "", "1")
    teams.assign(world.instructor, project, world.student, None)
    teams.assign(world.instructor, project, newcomer, world.team)
    assert marks(project, world.student, world.classmate, newcomer) == [
        State.NOT_YET,
        7,
        State.WAITING,
    ]
    mark(world, client, newcomer, "4", "2", "1", "2")
    assert marks(project, newcomer) == [8]
    assert [upload.name for upload in party_of(project, newcomer).files] == ["report.pdf"]


def test_marks_follow_their_criteria_when_the_project_is_reloaded(world, project, as_):
    send(project, world.student)
    mark(world, as_(world.assistant), world.student, "4", "1", "2", "2")
    reordered = [DISCUSSION | {"points": 1}, SLIDES, REPORT | {"points": 10}]
    scenes.declare(world, "project", reordered, **RULES)
    drain()
    assert marks(project, world.student) == [8 + 1 + Fraction(2, 3)]
    scenes.declare(world, "project", [*reordered, SLIDES], **RULES)
    drain()
    assert marks(project, world.student) == [State.WAITING]


def test_the_queries_of_staff_pages_do_not_grow_with_the_class(world, project, as_):
    client, counts = as_(world.assistant), []
    pages = [url(world, f"teach:{name}", "project") for name in ("project", "teams")]
    for size in (1, 6):
        for n in range(size):
            student = cast.enrol(world.course, f"s{size}-{n}")
            teams.create(project, student, student.user.username, timezone.now())
            send(project, student)
        with CaptureQueriesContext(connection) as queries:
            assert [client.get(page).status_code for page in pages] == [200, 200]
        counts.append(len(queries))
    assert counts[0] == counts[1]
    assert "0 of 7 students marked 7 waiting" in words(client.get(url(world, "teach:marking")))
