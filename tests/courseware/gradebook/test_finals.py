"""The scheme's editor, final marks, and what a student sees of them."""

import re
from fractions import Fraction

import pytest
from django.urls import reverse
from django.utils import timezone

from courseware.assessments.models import Assessment
from courseware.gradebook import arranging, export, locking
from courseware.gradebook.models import HandColumn, LockedMark
from courseware.grading.models import Result
from courseware.jobs.runner import drain
from courseware.refusal import Refused
from tests.courseware import doing
from tests.courseware.cast import REFERENCE

EXAM = {"title": "Exam", "purposes": ["exam"], "points": 20}
BONUS = {"title": "Term", "purposes": ["homework"], "points": 3, "bonus": True}


def page(as_, who, name):
    text = as_(who).get(reverse(name, args=[who.course_id])).text
    return re.sub(r'name="csrfmiddlewaretoken" value="\w+"', "", text)


def act(world, as_, action, **more):
    url = reverse("teach:gradebook_finals", args=[world.course.id])
    data = {"action": action, "scope": "everyone"} | more
    return as_(world.instructor).post(url, data, follow=True).text


def test_a_locked_mark_moves_with_neither_marks_nor_scheme_until_it_is_unlocked(world, desk, as_):
    desk.scheme(categories=[EXAM, BONUS], round_to=1, pass_at=12)
    desk.type("exam", world.student, "6")
    desk.type("lab", world.student, "7")  # 12 + 3 × 7/14 = 13.5
    assert "Locked 1 final mark. 1 can" in act(world, as_, "lock")
    desk.type("exam", world.student, "2")
    desk.scheme(categories=[EXAM, BONUS], pass_at=15)
    act(world, as_, "lock")

    def exported():
        [row] = export.table(world.course, timezone.now(), [world.student]).rows
        return row.cells[-1].mark, row.passed, row.locked

    assert exported() == (14, True, True)
    assert "Would now be 5.5" in page(as_, world.instructor, "teach:gradebook_finals")
    assert "Give a reason" in act(world, as_, "unlock")
    act(world, as_, "unlock", reason="An appeal", scope="ticked", student=world.student.id)
    assert exported() == (Fraction(11, 2), False, False)
    assert world.course.audit.first().what == "Unlocked the final marks of Test Student (14)"


def test_unfinished_work_can_count_as_missing_but_waiting_work_cannot(world, as_):
    doing.sit(world.exam, world.student, {4: "It shows what is easy."})
    doing.sit(world.quiz, world.classmate, {1: None})
    act(world, as_, "lock")
    assert not LockedMark.objects.exists()
    act(world, as_, "lock", unfinished_too="on")
    assert [(lock.student, lock.mark) for lock in LockedMark.objects.all()] == [
        (world.classmate, 1)
    ]


def test_a_resit_under_way_holds_the_lock_up(world, desk):
    desk.scheme(uncounted=["lab", "exam"])
    doing.sit(world.quiz, world.student, {1: None})
    again = doing.start(world.quiz, world.student)
    assert locking.lock(world.instructor, [world.student], timezone.now()) == (0, 1)
    doing.hand_in(again)
    assert locking.lock(world.instructor, [world.student], timezone.now()) == (1, 0)


def test_graded_work_in_no_category_is_pointed_out_and_stops_a_lock(world, desk, as_):
    desk.scheme(categories=[EXAM], uncounted=["lab"])
    assert "not in the total: <b>Sums quiz</b>." in page(as_, world.assistant, "teach:gradebook")
    assert "Not counted in the total" in page(as_, world.student, "marks")
    with pytest.raises(Refused, match="Sums quiz is in no category"):
        locking.lock(world.instructor, [world.student], timezone.now(), unfinished_too=True)


def test_marks_in_an_unpublished_assessment_are_pointed_out(world, as_):
    doing.sit(world.quiz, world.student, {1: None})
    Assessment.objects.filter(slug__in=["quiz", "lab"]).update(published=False)
    assert "is published: <b>Sums quiz</b>." in page(as_, world.assistant, "teach:gradebook")


def test_nothing_unreleased_or_private_changes_a_students_pages(world, desk, as_):
    main = EXAM | {"drop_lowest": 1, "pass_at": 10}
    desk.scheme(categories=[main, BONUS | {"drop_lowest": 1}], pass_at=10)
    oral = desk.add(category="Exam")
    doing.sit(world.quiz, world.student, {1: None})
    doing.submit(world.lab, world.student, REFERENCE)
    attempt = doing.sit(world.exam, world.student, {1: None})

    def seen():
        return page(as_, world.student, "marks"), page(as_, world.student, "course")

    before = seen()
    type(attempt).objects.filter(id=attempt.id).update(share=1, waiting=True)
    assert seen() == before
    Result.objects.update(private_mark=0.01)
    desk.type("exam", world.student, "9.5")
    desk.type(oral, world.student, "m")
    assert locking.lock(world.instructor, [world.student], timezone.now()) == (1, 0)
    assert seen() == before
    HandColumn.objects.update(released=True)
    assert "Missing" in seen()[0]
    Assessment.objects.filter(slug="exam").update(released=["marks"])
    assert "You have 95% of this, which is worth 20: that gives <b>19</b>" in seen()[0]
    assert "Final mark" not in seen()[0]
    act(world, as_, "release")
    assert '<dt>Final mark</dt><dd><span class="big">19.75</span>' in seen()[0]


def scheme_form(world, **more):
    counts = {"category-TOTAL_FORMS": 1, "label-TOTAL_FORMS": 1}
    counts |= {"category-INITIAL_FORMS": 0, "label-INITIAL_FORMS": 0}
    final = {"out_of": 100, "round_to": "0.01", "rounding": "nearest", "fail_label": "Fail"}
    world.course.refresh_from_db()
    fields = {name.replace("__", "-"): value for name, value in more.items()}
    return counts | final | {"revision": arranging.revision(world.course)} | fields


def test_the_editor_saves_a_scheme_and_a_renamed_category_keeps_its_work(world, desk, as_):
    url, oral = reverse("teach:gradebook_scheme", args=[world.course.id]), desk.add()
    places = {"place-exam": "0", f"place-{oral}": "0", "place-lab": "uncounted"}
    data = scheme_form(world, category__0__title="Exams", category__0__points=20, pass_at=10)
    as_(world.instructor).post(url, data | places | {"label-0-at": 0, "label-0-label": "Pass"})
    world.course.refresh_from_db()
    assert world.course.scheme == {
        "categories": [{"title": "Exams", "assessments": ["exam"], "points": 20}],
        "uncounted": ["lab"],
        "pass_at": 10,
        "labels": [{"at": 0, "label": "Pass"}],
    }
    renamed = scheme_form(world, category__0__title="Tests", category__INITIAL_FORMS=1)
    as_(world.instructor).post(url, renamed | places)
    assert desk.account(world.student).total.subtotals[0].group.keys == ("exam", oral)
    assert "Somebody else changed" in as_(world.instructor).post(url, data).text


def test_the_editor_refuses_what_a_folder_would_and_keeps_what_was_typed(world, as_):
    url = reverse("teach:gradebook_scheme", args=[world.course.id])
    data = scheme_form(
        world, category__0__title="All", category__0__points=7, category__0__weight=1
    )
    text = as_(world.instructor).post(url, data).text
    assert "(All): give a category points or a weight, not both." in text
    assert 'name="category-0-points" value="7"' in text


def test_a_large_class_is_locked_by_a_worker(world, desk, as_, monkeypatch):
    monkeypatch.setattr(locking, "AT_ONCE", 1)
    desk.scheme(categories=[EXAM, BONUS])
    desk.type("exam", world.student, "6")
    client = as_(world.instructor)
    finals = reverse("teach:gradebook_finals", args=[world.course.id])
    address = client.post(finals, {"action": "lock", "scope": "everyone"}).url
    assert "data-refresh" in client.get(address).text
    assert "are being locked" in act(world, as_, "release")
    drain()
    assert "Locked 1 final mark. 1 can" in client.get(address).text
    assert LockedMark.objects.get().mark == 12  # 6 of 10, out of 20
