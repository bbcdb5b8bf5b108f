from datetime import timedelta
from fractions import Fraction

import pytest
import time_machine
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from courseware.attempts import saving, timing
from courseware.attempts.models import Slot
from courseware.bank.models import Variant
from courseware.gradebook.cells import State
from courseware.invigilation import papers
from courseware.jobs.runner import drain
from courseware.marking.models import Ticket
from grader import questions
from tests.courseware import cast, doing
from tests.courseware.marking import scenes
from tests.courseware.marking.scenes import OPEN, answer_url, essay, filled, mark, url, words


@pytest.mark.parametrize(
    ("ticks", "adjustment", "points"),
    [((), "", 0), ((0,), "", 4), ((1,), "0.5", 2.5), ((0, 1), "3", 6), ((1,), "-5", 0)],
)
def test_ticks_and_an_adjustment_add_up_within_the_points(world, as_, ticks, adjustment, points):
    slot = essay(world, world.student)
    assert doing.cell(world.exam, world.student).state is State.WAITING
    mark(as_(world.assistant), answer_url(world, slot), ticks, adjustment=adjustment)
    cell = doing.cell(world.exam, world.student)
    assert (cell.state, cell.earned) == (State.MARKED, points)


def test_no_marking_page_names_the_student(world, as_):
    essay(world, cast.enrol(world.course, "zebra"))
    client = as_(world.assistant)
    page = client.post(scenes.pile_url(world), follow=True)
    assert "It gives the score a scale." in page.text
    after = client.post(page.request["PATH_INFO"], filled(page, [0]), follow=True)
    assert "1 of 1 marked" in after.text
    for seen in (page.text, after.text):
        assert "zebra" not in seen.lower()
        assert "/attempts/" not in seen
        assert "/slots/" not in seen


def test_answers_do_not_come_in_the_order_of_handing_in(world, as_):
    handed_in = [essay(world, cast.enrol(world.course, f"s{n}")).id for n in range(12)]
    client, met = as_(world.assistant), []
    address = client.post(scenes.pile_url(world))["Location"]
    for _ in handed_in:
        met.append(Ticket.objects.get(holder=world.assistant).slot_id)
        address = client.post(address, {"skip": ""})["Location"]
    assert sorted(met) == handed_in
    assert met not in (handed_in, handed_in[::-1])


def test_two_markers_are_handed_different_answers_until_a_hold_lapses(world):
    essay(world, world.student), essay(world, world.classmate)
    third = cast.enrol(world.course, "third", "assistant")
    first, second = scenes.take(world, world.assistant), scenes.take(world, world.instructor)
    assert first.slot_id != second.slot_id
    assert scenes.take(world, world.instructor) == second
    assert scenes.take(world, third) is None
    with time_machine.travel(timezone.now() + timedelta(minutes=16)):
        assert scenes.take(world, third) in (first, second)


def test_blank_unfinished_and_dropped_answers_are_not_handed_out(world):
    doing.sit(world.exam, world.student, {})
    doing.answer(doing.start(world.exam, world.classmate), OPEN, "Not finished")
    Slot.objects.filter(id=essay(world, cast.enrol(world.course, "third")).id).update(dropped=True)
    assert scenes.take(world, world.assistant) is None


def test_a_stale_form_is_refused_and_keeps_what_was_typed(world, as_):
    address = answer_url(world, essay(world, world.student))
    slow = as_(world.instructor)
    opened = slow.get(address)
    mark(as_(world.assistant), address, [0], comment="From the first marker")
    refused = slow.post(address, filled(opened, [1], comment="From the second marker"))
    for expected in ("Test Assistant has just marked", "first marker", "second marker"):
        assert expected in words(refused)
    assert [line.ticked for line in refused.context["forms"][0].lines] == [False, True]
    assert doing.cell(world.exam, world.student).earned == 4

    slow.post(address, filled(refused, [1]))
    assert doing.cell(world.exam, world.student).earned == 2
    assert "from 4 to 2 points" in world.course.audit.first().what


def test_a_slip_in_a_stale_form_does_not_make_it_fresh(world, as_):
    address, slow = answer_url(world, essay(world, world.student)), as_(world.instructor)
    opened = slow.get(address)
    mark(as_(world.assistant), address, [0])
    slipped = slow.post(address, filled(opened, [1], adjustment="99"))
    assert "has just marked" in slow.post(address, filled(slipped, [1])).text


def test_an_answer_changed_in_a_reopened_attempt_is_marked_again(world, as_):
    slot, client = essay(world, world.student), as_(world.assistant)
    address = answer_url(world, slot)
    mark(client, address, [0, 1])
    opened = client.get(address)
    timing.reopen(slot.attempt_id, 10, timezone.now(), "A power cut")
    assert "was reopened" in client.post(address, filled(opened, [0])).text
    doing.answer(slot.attempt, OPEN, "Second thoughts")
    doing.hand_in(slot.attempt)
    assert doing.cell(world.exam, world.student).state is State.WAITING
    assert "The answer has changed" in client.post(address, filled(opened, [0])).text
    assert "changed after it was marked" in client.post(scenes.pile_url(world), follow=True).text


def test_an_accepted_save_is_marked_again_and_hides_the_old_comment(world, as_):
    slot = essay(world, world.student)
    mark(as_(world.assistant), answer_url(world, slot), [0], comment="About the old text")
    doing.answer(slot.attempt, OPEN, "It came late")
    saving.accept(world.instructor, slot.answers.last(), "The network was down", timezone.now())
    scenes.release(world, world.exam, "marks", "keys")
    assert "old text" not in as_(world.student).get(url(world, "attempt", slot.attempt_id)).text
    assert scenes.take(world, world.assistant).slot_id == slot.id


def test_a_kept_comment_is_offered_for_other_answers_and_shown_only_where_ticked(world, as_):
    first, second = essay(world, world.student), essay(world, world.classmate)
    client = as_(world.assistant)
    mark(client, answer_url(world, first), [0], comment="Name the constant.", reuse="on")
    assert "Name the constant." in client.get(answer_url(world, second)).text
    mark(client, answer_url(world, second), [1])
    scenes.release(world, world.exam, "keys")
    mine = as_(world.student).get(url(world, "attempt", first.attempt_id))
    theirs = as_(world.classmate).get(url(world, "attempt", second.attempt_id))
    assert (mine.text.count("Name the constant."), theirs.text.count("Name the constant.")) == (
        1,
        0,
    )


def test_students_see_ticks_and_comments_only_with_the_keys(world, as_):
    slot, student = essay(world, world.student), as_(world.student)
    mark(as_(world.assistant), answer_url(world, slot), [0], comment="<b>Which constant?</b>")
    scenes.release(world, world.exam, "marks", "solutions")
    early = student.get(url(world, "attempt", slot.attempt_id)).text
    assert "Which constant?" not in early
    assert "Names a constant prediction" not in early
    scenes.release(world, world.exam, "keys")
    page = student.get(url(world, "attempt", slot.attempt_id))
    assert "alone means little ✓ 4 / 4 Names a constant prediction ✗ 0 / 2" in words(page)
    assert "&lt;b&gt;Which constant?" in page.text


def _parts(slot, number):
    """Put a question of three parts, weighted 1, 2 and 3, in the slot."""
    rubric = [{"text": f"Mentions {number}"}, {"text": "Is brief"}]
    parts = [
        {"kind": "true-false", "prompt": "Is it?", "answer": True, "explanation": "It is."},
        {"kind": "open", "prompt": "Why?", "rubric": rubric, "weight": 2},
        {"kind": "open", "prompt": "How?", "rubric": rubric, "weight": 3},
    ]
    parsed = questions.load({"kind": "parts", "prompt": "A stem", "parts": parts})
    slot.variant = Variant.objects.create(version=slot.variant.version, data=questions.dump(parsed))
    slot.save()


def test_each_open_part_has_its_rubric_in_its_variants_own_words(world, as_):
    client = as_(world.assistant)
    for student, number in ((world.student, 17), (world.classmate, 23)):
        slot = doing.start(world.exam, student).slots.get(position=OPEN)
        _parts(slot, number)
        doing.answer(slot.attempt, OPEN)
        doing.hand_in(slot.attempt)
        page = client.get(answer_url(world, slot))
        why, how = page.context["forms"]
        assert why.lines[0].text == f"Mentions {number}"
        ticks = {"s2-tick": why.lines[0].id, "s3-tick": how.lines[1].id}
        client.post(answer_url(world, slot), ticks | {"stamp": page.context["stamp"]})
        assert doing.cell(world.exam, student).earned == 1 + 1 + Fraction(3, 2)
    assert world.exam.rubrics.count() == 2


def test_an_open_answer_with_no_ticks_escapes_negative_marking(world, as_):
    doing.set_rules(world, world.exam, wrong_penalty="0.5")
    slot = doing.sit(world.exam, world.student, {3: None, OPEN: "No idea"}).slots.last()
    mark(as_(world.assistant), answer_url(world, slot))
    assert doing.cell(world.exam, world.student).earned == 2


def test_the_queries_of_marking_pages_do_not_grow_with_the_class(world, as_):
    client, counts = as_(world.assistant), []
    for size in (2, 8):
        slots = [essay(world, cast.enrol(world.course, f"s{size}-{n}")) for n in range(size)]
        for slot in slots[::2]:
            mark(client, answer_url(world, slot), [0])
        pages = [url(world, "teach:marking"), scenes.pile_url(world), answer_url(world, slots[1])]
        with CaptureQueriesContext(connection) as queries:
            assert [client.get(page).status_code for page in pages] == [200] * 3
        counts.append(len(queries))
    assert counts[0] == counts[1]
    assert "5 of 10 marked 5 waiting" in words(client.get(pages[0]))


def test_a_tickets_code_opens_nothing_in_another_course(world, as_):
    code = Ticket.objects.create(slot=essay(world, world.student)).code
    address = reverse("teach:mark", args=[world.outsider.course_id, code])
    assert as_(world.outsider).get(address).status_code == 404


def test_printed_papers_are_listed_but_are_in_no_pile(world, as_):
    papers.prepare(world.instructor, doing.fresh(world.exam), None)
    drain()
    assert scenes.take(world, world.assistant) is None
    page = words(as_(world.assistant).get(url(world, "teach:marking")))
    assert "Exams on paper Sums exam 2 waiting" in page
    assert "Open questions" not in page
