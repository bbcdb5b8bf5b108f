import pytest
from django.utils import timezone

from courseware.assessments import teams
from courseware.attempts import scheduling
from courseware.refusal import Refused
from tests.courseware import cast, doing
from tests.courseware.marking.scenes import url, words


@pytest.fixture
def lab(world):
    doing.set_rules(world, world.lab, team_size=2)
    return world.lab


def test_students_start_join_and_leave_a_team(world, lab, as_):
    address, classmate = url(world, "team", "lab"), as_(world.classmate)
    assert teams.teammates(lab, world.student) == [world.student]
    as_(world.student).post(address, {"name": " The  Residuals "})
    code = teams.team_of(lab, world.student).code
    assert code not in classmate.get(address).text
    classmate.post(address, {"code": code.lower().replace("-", " ")})
    assert teams.teammates(lab, world.classmate) == [world.student, world.classmate]
    classmate.post(address, {"leave": ""})
    assert teams.teammates(lab, world.student) == [world.student]
    assert "No team has that code" in classmate.post(address, {"code": code}).text
    teams.leave(lab, world.student, timezone.now())
    assert not lab.teams.exists()


def test_a_team_has_a_size_and_a_name_of_its_own(world, lab):
    now, third = timezone.now(), cast.enrol(world.course, "third")
    team = teams.create(lab, world.student, "Residuals", now)
    teams.join(lab, world.classmate, team.code, now)
    for change, cause in (
        (lambda: teams.join(lab, third, team.code, now), "is full"),
        (lambda: teams.assign(world.assistant, lab, third, team), "is full"),
        (lambda: teams.create(lab, third, "RESIDUALS", now), "Choose another name"),
        (lambda: teams.create(lab, third, "a\0b", now), "printable"),
        (lambda: teams.create(lab, world.student, "Another", now), "Leave it first"),
        (lambda: teams.create(world.quiz, third, "Quizzers", now), "done alone"),
        (lambda: teams.create(lab, world.assistant, "Staff", now), "Only students"),
    ):
        with pytest.raises(Refused, match=cause):
            change()
    assert list(lab.teams.all()) == [team]


def test_nobody_joins_or_leaves_a_team_that_has_submitted(world, lab):
    now = timezone.now()
    team = teams.create(lab, world.student, "Residuals", now)
    doing.submit(lab, world.student, cast.STARTER, check=True, grade=False)
    assert teams.obstacle(lab, world.student, now) == ""
    doing.submit(lab, world.student, cast.STARTER, grade=False)
    with pytest.raises(Refused, match="members are fixed"):
        teams.join(lab, world.classmate, team.code, now)
    teams.assign(world.assistant, lab, world.classmate, team)
    for member in (world.student, world.classmate):
        with pytest.raises(Refused, match="team is fixed"):
            teams.leave(lab, member, now)
    teams.assign(world.assistant, lab, world.student, None)
    assert "team is fixed" in teams.obstacle(lab, world.classmate, now)


def test_a_student_who_has_submitted_alone_cannot_join_a_team(world, lab):
    team = teams.create(lab, world.student, "Residuals", timezone.now())
    doing.submit(lab, world.classmate, cast.STARTER, grade=False)
    with pytest.raises(Refused, match="team is fixed"):
        teams.join(lab, world.classmate, team.code, timezone.now())


def test_after_closing_only_staff_change_teams(world, lab, as_):
    scheduling.close_now(world.instructor, lab, timezone.now())
    assert "has closed" in as_(world.student).post(url(world, "team", "lab"), {"name": "A"}).text
    address = url(world, "teach:move_to_team", "lab", world.student.id)
    page = as_(world.assistant).post(address, {"name": "Latecomers", "why": "Ill"}, follow=True)
    assert "1 team of up to 2, and 1 student alone" in words(page)
    assert "from no team to Latecomers" in world.course.audit.first().what
