"""Matching accounts to roster rows, and merging duplicates."""

from decimal import Decimal

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from courseware.accounts.models import User
from courseware.assessments import teams
from courseware.assessments.models import Extension, Sitting
from courseware.courses.models import Enrolment
from courseware.gradebook.models import LockedMark
from courseware.refusal import Refused
from courseware.rosters import matching, merging
from tests.courseware import cast, doing
from tests.courseware.rosters.steps import code_for, imported, joined, place, redeem, sample

ONE = {"first_name": "Eleve", "last_name": "Premiere", "student_id": "123"}


def suggested(world):
    found, _ = matching.suggestions(world.course)
    return [(each.student.user.username, each.entry.student_id, each.doubt) for each in found]


@pytest.mark.parametrize("roster_first", [True, False])
def test_a_joined_account_takes_its_row_only_once_the_instructor_confirms(world, as_, roster_first):
    if roster_first:
        imported(world.instructor, sample("canvas"))
    own = joined(world.instructor, "epremiere", **ONE)
    doing.sit(world.quiz, own, {1: None})
    imported(world.instructor, sample("canvas"))
    row = place(world.instructor, canvas_id="101")
    assert (row != own, suggested(world)) == (True, [("epremiere", "000123", "")])
    url = reverse("teach:matches", args=[world.course.id])
    as_(world.instructor).post(url, {"match": f"{own.id}-{row.id}"})
    matched = place(world.instructor, canvas_id="101")
    assert (matched, matched.user.student_id, matched.attempts.count()) == (own, "000123", 1)
    assert not User.objects.filter(id=row.user_id).exists()
    assert imported(world.instructor, sample("canvas")).preview["unchanged"] == 3
    assert cast.enrol(world.course, "latecomer").seat > max(own.seat, row.seat)


def test_a_borrowed_id_or_a_bare_name_is_offered_with_its_doubt(world):
    imported(world.instructor, sample("canvas"))
    joined(world.instructor, "honest", **ONE)
    joined(world.instructor, "impostor", **ONE)
    joined(world.instructor, "borrower", last_name="Other", student_id="000124")
    joined(world.instructor, "bare", first_name="Pupil", last_name="O'Third")
    assert sorted(suggested(world)) == [
        ("bare", "000125", "Only the name agrees."),
        ("borrower", "000124", "The names differ."),
        ("honest", "000123", "More than one account fits this row."),
        ("impostor", "000123", "More than one account fits this row."),
    ]


def test_whoever_came_in_by_the_rosters_code_keeps_the_place(world):
    imported(world.instructor, sample("canvas"))
    redeem(code_for(world.instructor, canvas_id="101"))
    second, row = (
        joined(world.instructor, "second", **ONE),
        place(world.instructor, canvas_id="101"),
    )
    assert matching.in_order(second, row) == (row, second)


def test_a_joined_student_who_types_their_slip_is_matched_without_the_instructor(world):
    imported(world.instructor, sample("canvas"))
    client, code = Client(), code_for(world.instructor, canvas_id="101")
    client.force_login(world.student.user)
    client.post(reverse("welcome", args=[code]), {"add": ""})
    assert place(world.instructor, canvas_id="101") == world.student


def test_a_merge_moves_all_work_and_settles_every_clash(world):
    kept, spare, now = world.student, world.classmate, timezone.now()
    first = doing.sit(world.quiz, spare, {1: None, 2: None})
    second = doing.sit(world.quiz, kept, {1: None})
    third = doing.start(world.quiz, spare)
    for who, minutes, attempts in ((kept, 5, 2), (spare, 20, 0)):
        Extension.objects.create(
            assessment=world.lab, student=who, minutes=minutes, attempts=attempts
        )
        doing.submit(world.lab, who, cast.STARTER, grade=False)
        who.submissions.update(picked=True)
    sitting = Sitting.objects.create(assessment=world.exam, title="Resit", opens=now, closes=now)
    sitting.candidates.add(spare)
    own_pick, spare.time_factor = kept.submissions.get(), Decimal("1.5")
    spare.save()
    merging.merge(world.instructor, [(kept, spare)])
    numbered = [(first.id, 1), (second.id, 2), (third.id, 3)]
    assert list(kept.attempts.values_list("id", "number")) == numbered
    assert doing.cell(world.quiz, kept).earned == 2
    assert (kept.submissions.count(), kept.submissions.get(picked=True)) == (2, own_pick)
    assert kept.extensions.values_list("minutes", "attempts").get() == (20, 2)
    assert list(sitting.candidates.all()) == [kept]
    after = Enrolment.objects.in_bulk()
    assert (after[kept.id].time_factor, after[spare.id].active) == (Decimal("1.5"), False)
    assert spare.extensions.count() == 1
    assert world.course.audit.first().why.endswith("its own: extension.")


@pytest.mark.parametrize(
    ("obstacle", "cause"),
    [
        (lambda w: doing.start(w.exam, w.classmate), "under way"),
        (lambda w: [doing.start(w.quiz, who) for who in (w.student, w.classmate)], "under way"),
        (lambda w: LockedMark.objects.create(student=w.classmate, mark=0, possible=1), "locked"),
        (lambda w: LockedMark.objects.create(student=w.student, mark=0, possible=1), "locked"),
    ],
)
def test_a_merge_that_would_cut_an_attempt_short_or_undo_a_lock_is_refused(world, obstacle, cause):
    doing.sit(world.quiz, world.classmate, {1: None})
    obstacle(world)
    with pytest.raises(Refused, match=cause):
        merging.merge(world.instructor, [(world.student, world.classmate)])
    assert world.classmate.attempts.exists()


def test_a_locked_student_can_still_be_given_their_roster_row(world, as_):
    LockedMark.objects.create(student=world.student, mark=1, possible=1)
    imported(world.instructor, sample("canvas"))
    url = reverse(
        "teach:merge", args=[world.course.id, place(world.instructor, canvas_id="101").id]
    )
    as_(world.instructor).post(url, {"other": world.student.id})
    assert place(world.instructor, canvas_id="101") == world.student


def test_staff_cannot_be_merged_nor_one_row_given_to_two_accounts(world):
    with pytest.raises(Refused, match="Only two students"):
        merging.merge(world.instructor, [(world.student, world.assistant)])
    third = cast.enrol(world.course, "third")
    with pytest.raises(Refused, match="chosen twice"):
        merging.merge(world.instructor, [(world.student, third), (world.classmate, third)])


def test_a_merge_leaves_a_team_its_submission_and_its_pick(world):
    doing.set_rules(world, world.lab, team_size=2)
    lab, spare = doing.fresh(world.lab), cast.enrol(world.course, "spare")
    team = teams.assign(world.instructor, lab, spare, "Pair")
    teams.assign(world.instructor, lab, world.classmate, team)
    shared, alone = (doing.submit(lab, who, cast.STARTER) for who in (spare, world.student))
    lab.submissions.update(picked=True)
    merging.merge(world.instructor, [(world.student, spare)])
    assert list(lab.submissions.values_list("id", "student", "team", "picked")) == [
        (shared.id, world.student.id, team.id, True),
        (alone.id, world.student.id, None, False),
    ]
    assert teams.team_of(lab, world.student) == team
