import re
from datetime import timedelta
from fractions import Fraction

import pytest
import time_machine
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from courseware.attempts import marking, timing
from courseware.attempts.release import Releases
from courseware.gradebook.cells import State
from courseware.invigilation import grid, papers
from courseware.jobs.runner import drain
from courseware.refusal import Refused
from tests.courseware import cast, doing
from tests.courseware.invigilation.hall import events, of, url


def printed(world, sitting=None):
    """The student's paper."""
    papers.prepare(world.instructor, doing.fresh(world.exam), sitting)
    drain()
    return world.student.papers.get(sitting=sitting)


def sitting_in(world, days):
    opens = timezone.now() + timedelta(days=days)
    closes = opens + timedelta(hours=2)
    return world.exam.sittings.create(title=f"Day {days}", opens=opens, closes=closes)


def marks(paper, *typed):
    return {f"mark-{s.id}": text for s, text in zip(paper.attempt.slots.all(), typed, strict=False)}


@pytest.fixture
def enter(world, as_):
    client, page = as_(world.assistant), url(world, "teach:paper_marks", "exam")
    return lambda data: client.post(page, data)


def test_an_unmarked_paper_waits_locks_nothing_and_shows_no_question(world, as_):
    doing.set_rules(world, world.exam, release_keys="handed_in", release_marks="handed_in")
    paper, client = printed(world), as_(world.student)
    assert doing.cell(world.exam, world.student).state == State.WAITING
    assert client.get(url(world, "unit", "sums")).status_code == 200
    for page in (of(paper.attempt, "attempt"), of(paper.attempt, "question", 2)):
        assert "two thirds" not in client.get(page, follow=True).text
    with pytest.raises(Refused, match="used all"):
        doing.start(world.exam, world.student)
    with pytest.raises(Refused, match="on paper"):
        timing.reopen(paper.attempt_id, 10, timezone.now(), "By mistake")


def test_marking_the_answers_again_does_not_turn_a_paper_into_a_zero(world):
    attempt = printed(world).attempt
    for slot in attempt.slots.all():
        marking.mark_slot(slot, Fraction(0))
        slot.save()
    marking.retotal(attempt)
    assert doing.cell(world.exam, world.student).state == State.WAITING


def test_each_paper_has_its_own_numbers_and_only_the_keys_have_the_sums(world, as_):
    paper, client = printed(world), as_(world.assistant)
    sheets = client.get(url(world, "teach:print_papers", "exam")).text
    keys = client.get(url(world, "teach:print_keys", "exam")).text
    sums = [int(a) + int(b) for a, b in re.findall(r"What is (\d+) \+ (\d+)", sheets)]
    assert len(set(sums)) == 2
    assert [int(key) for key in re.findall(r"<p>(\d{3,4})\b", keys)] == sums
    assert paper.code in sheets
    assert paper.code in keys
    assert "constant" in keys
    assert "constant" not in sheets


def test_preparing_again_serves_only_those_with_no_paper_and_no_attempt(world):
    doing.start(world.exam, world.classmate)
    first = printed(world)
    cast.enrol(world.course, "newcomer")
    assert printed(world).code == first.code
    served = world.exam.papers.values_list("student__user__username", flat=True)
    assert sorted(served) == ["newcomer", "student"]


def test_an_exam_with_a_model_task_cannot_be_printed(world):
    world.exam.items.create(task=world.task, points=5)
    with pytest.raises(Refused, match="model task"):
        printed(world)


def test_marks_reach_the_gradebook_exactly_once_every_cell_is_filled(world, enter):
    paper = printed(world)
    enter(marks(paper, "1", "1/3", "1,5"))
    assert doing.cell(world.exam, world.student).state == State.WAITING
    enter(marks(paper, "", "", "", " 0 "))
    cell = doing.cell(world.exam, world.student)
    assert (cell.state, cell.earned) == (State.MARKED, Fraction(17, 6))
    assert events(paper.attempt)[0] == "Test Assistant entered marks: Q1 1, Q2 1/3, Q3 1.5"


@pytest.mark.parametrize("bad", ["1.01", "-0.5", "nan", "1e0", "1/0", "one", "٣"])
def test_one_bad_cell_saves_nothing_and_keeps_what_was_typed(bad, world, enter):
    paper = printed(world)
    page = enter(marks(paper, bad, "0.75"))
    assert page.text.count('aria-invalid="true"') == 1
    assert 'value="0.75"' in page.text
    assert not paper.attempt.slots.exclude(override=None).exists()


def test_negative_marking_allows_a_mark_down_to_the_penalty():
    assert grid.read("−0.5", Fraction(2), Fraction(1, 4)) == Fraction(-1, 2)
    with pytest.raises(Refused, match=r"from -0\.5 to 2"):
        grid.read("-0.6", Fraction(2), Fraction(1, 4))


def test_a_marker_with_an_old_page_is_told_before_replacing_a_mark(world, enter):
    paper = printed(world)
    slot = paper.attempt.slots.first()
    enter(marks(paper, "1"))
    page = enter(marks(paper, "0"))
    assert "Somebody else has made this 1." in page.text
    assert f'name="was-{slot.id}" value="1"' in page.text
    assert paper.attempt.slots.first().override == 1
    enter(marks(paper, "0") | {f"was-{slot.id}": "1"})
    assert paper.attempt.slots.first().override == 0


def test_the_grid_cannot_touch_an_attempt_made_online(world, enter):
    online = doing.sit(world.exam, world.classmate, {})
    printed(world)
    assert "Nothing was saved" in enter({f"mark-{online.slots.first().id}": "1"}).text
    assert online.slots.first().override is None


def test_an_absentee_holds_nothing_up_and_is_missing_not_zero(world, enter):
    sitting = sitting_in(world, 1)
    paper = printed(world, sitting)
    with time_machine.travel(sitting.closes + timedelta(hours=1)):
        assert Releases(world.course, [world.exam], timezone.now()).is_over(world.exam)
        enter(marks(paper, "1", "1", "2", "4") | {"rest": ""})
        assert doing.cell(world.exam, world.student, as_student=True).earned == 8
        assert doing.cell(world.exam, world.classmate).state == State.MISSING


def test_a_paper_that_turns_up_has_the_questions_that_were_printed(world, enter):
    paper = printed(world)
    dealt = list(paper.attempt.slots.values_list("variant", "seed", "points"))
    enter({"absent": paper.id})
    assert not world.student.attempts.exists()
    enter({"present": paper.id})
    paper.refresh_from_db()
    assert list(paper.attempt.slots.values_list("variant", "seed", "points")) == dealt


def test_a_paper_with_marks_cannot_be_recorded_as_absent(world, enter):
    paper = printed(world)
    enter(marks(paper, "1"))
    assert "has marks" in enter({"absent": paper.id}).text


def test_an_absentees_resit_counts_and_they_can_sit_a_third_time(world, enter):
    first, resit, third = (sitting_in(world, days) for days in (1, 2, 3))
    paper = printed(world, first)
    with time_machine.travel(resit.opens):
        doing.sit(world.exam, world.student, {3: None})
        enter({"absent": paper.id})
        cell = doing.cell(world.exam, world.student)
    assert (cell.state, cell.earned) == (State.MARKED, 2)
    with time_machine.travel(third.opens):
        assert doing.start(world.exam, world.student).sitting == third


def test_a_resit_that_was_printed_early_is_still_the_latest(world, enter):
    doing.set_rules(world, world.exam, counts="latest")
    first, resit = sitting_in(world, 1), sitting_in(world, 2)
    paper = printed(world, resit)
    with time_machine.travel(first.opens):
        doing.sit(world.exam, world.student, {3: None})
    with time_machine.travel(resit.closes):
        enter(marks(paper, "1", "0", "0", "0"))
        assert doing.cell(world.exam, world.student).earned == 1


@pytest.mark.parametrize("name", ["papers", "print_papers", "print_keys", "paper_marks"])
def test_more_papers_take_no_more_queries(name, world, as_):
    client, counts = as_(world.instructor), []
    for newcomer in ("third", "fourth"):
        cast.enrol(world.course, newcomer)
        printed(world)
        with CaptureQueriesContext(connection) as made:
            assert client.get(url(world, f"teach:{name}", "exam")).status_code == 200
        counts.append(len(made))
    assert counts[0] == counts[1]
