"""The quiz has a true/false (1 point), two-thirds (1, key 0.667) and a generated sum (2)."""

from datetime import timedelta
from fractions import Fraction

import pytest
import time_machine
from django.utils import timezone

from courseware.assessments import loading
from courseware.attempts import starting
from courseware.attempts.marking import retotal
from courseware.bank.models import Variant
from courseware.gradebook import entering
from courseware.gradebook.columns import columns_of
from courseware.refusal import Refused
from courseware.regrading import deciding, effects, proposing, redrawing, slots
from grader.authoring.folder import load_course
from tests.courseware import cast, doing
from tests.courseware.regrading import steps
from tests.courseware.regrading.steps import applied, marks, moves, previewed, propose_key


@pytest.fixture
def sat(world):
    world.right = doing.sit(world.quiz, world.student, {1: None, 2: "0.667"})
    world.wrong = doing.sit(world.quiz, world.classmate, {1: None, 2: "0.333"})
    return world


def drop(world, slug="two-thirds", assessment=None):
    return proposing.drop(world.instructor, assessment or world.quiz, steps.question(world, slug))


def latest(world, slug):
    return proposing.latest_version(world.instructor, world.quiz, steps.question(world, slug))


def by_hand(attempt, position, **fields):
    attempt.slots.filter(position=position).update(**fields)
    retotal(attempt)


def test_a_preview_lists_the_changes_and_makes_none(sat):
    before = steps.question(sat).latest_id
    regrade = previewed(propose_key(sat, "1/3"))
    assert moves(regrade) == {"student": (2, 1), "classmate": (1, 2)}
    assert marks(sat) == [2, 1]
    assert steps.question(sat).latest_id == before


def test_a_corrected_key_changes_marks_and_says_who_and_why(sat):
    regrade = applied(propose_key(sat, "1/3"))
    assert marks(sat) == [1, 2]
    assert moves(regrade) == {"student": (2, 1), "classmate": (1, 2)}
    assert sat.wrong.slots.get(position=2).mistakes == []
    entry = sat.course.audit.first()
    assert (entry.by, entry.why) == (sat.instructor.user, "It was wrong")
    assert "Correct the key of two-thirds in Sums quiz" in entry.what


def test_a_second_answer_raises_marks_and_lowers_none(sat):
    applied(propose_key(sat, "0.333", also=True))
    assert marks(sat) == [2, 2]


def test_both_sides_of_a_true_false_question_can_be_accepted(world):
    doing.sit(world.quiz, world.student, {1: "0"})
    doing.sit(world.quiz, world.classmate, {1: "1"})
    applied(propose_key(world, "1", "mean-is-baseline", also=True))
    assert marks(world) == [1, 1]


def test_later_attempts_get_the_new_key_and_an_undo_reaches_them_too(sat):
    digest = steps.question(sat).latest.digest
    regrade = applied(propose_key(sat, "1/3"))
    later = doing.sit(sat.quiz, sat.student, {2: "0.333", 3: None})
    assert later.share == Fraction(3, 4)
    steps.undone(regrade)
    later.refresh_from_db()
    assert later.share == Fraction(2, 4)
    assert marks(sat) == [2, 1]
    assert sat.wrong.slots.get(position=2).mistakes == ["one third"]
    assert steps.question(sat).current.digest == digest


def test_regrades_are_undone_last_first(sat):
    first = applied(propose_key(sat, "1/3"))
    second = applied(propose_key(sat, "0.5"))
    with pytest.raises(Refused, match="Undo that one first"):
        steps.undone(first)
    steps.undone(second)
    assert marks(sat) == [1, 2]
    steps.undone(first)
    assert marks(sat) == [2, 1]
    assert steps.question(sat).current.content["answer"] == 0.66666667
    with pytest.raises(Refused, match="in force"):
        steps.undone(first)


def test_a_dropped_question_counts_for_nobody_until_that_is_undone(sat):
    regrade = applied(drop(sat))
    assert marks(sat) == [Fraction(4, 3)] * 2
    later = doing.sit(sat.quiz, sat.student, {1: None, 3: None})
    assert later.share == 1
    steps.undone(regrade)
    assert marks(sat) == [3, 1]
    assert not doing.start(sat.quiz, sat.classmate).slots.filter(dropped=True)


def test_dropping_an_unmarked_essay_ends_the_wait(world):
    doing.sit(world.exam, world.student, {1: None, 4: "Because."})
    applied(drop(world, "why-a-baseline", world.exam))
    cell = doing.cell(world.exam, world.student)
    assert (cell.state, cell.earned) == ("marked", Fraction(10, 4))


def test_an_override_and_a_persons_credit_survive(sat):
    by_hand(sat.right, 2, override=Fraction(3, 4))
    by_hand(sat.wrong, 2, awarded={"0": "1/4"}, credit=Fraction(1, 4))
    regrade = applied(propose_key(sat, "1/3"))
    assert marks(sat) == [Fraction(7, 4), Fraction(5, 4)]
    assert moves(regrade) == {}
    assert effects.stored(regrade).tally["overridden"] == 2


def test_a_mark_typed_in_the_gradebook_survives_and_is_not_listed(sat):
    column = next(column for column in columns_of(sat.course) if column.source == sat.quiz)
    typed = entering.Change(sat.student, Fraction(7, 2), replaces=0)
    entering.enter(sat.instructor, column, [typed], "Oral retake")
    assert moves(applied(propose_key(sat, "1/3"))) == {"classmate": (1, 2)}
    assert marks(sat) == [Fraction(7, 2), 2]


def test_loading_the_old_folder_again_does_not_bring_the_wrong_key_back(sat):
    applied(propose_key(sat, "0.5"))
    loading.apply(sat.course, loading.plan(sat.course, load_course(cast.FOLDER)))
    assert steps.question(sat).current.content["answer"] == 0.5


def test_the_preview_follows_late_penalties_and_the_attempt_that_counts(world):
    closes = timezone.now() + timedelta(hours=1)
    doing.set_rules(world, world.quiz, closes=closes, late=[{"days": 1, "penalty": 0.25}])
    doing.sit(world.quiz, world.student, {1: None, 3: None})
    doing.sit(world.quiz, world.student, {2: "0.333"})
    with time_machine.travel(closes + timedelta(hours=2)):
        doing.sit(world.quiz, world.classmate, {1: None, 2: "0.333"})
        regrade = applied(propose_key(world, "1/3"))
    assert moves(regrade) == {"classmate": (Fraction(3, 4), Fraction(3, 2))}
    assert marks(world) == [3, Fraction(3, 2)]


def test_negative_marking_moves_with_the_key(world):
    doing.set_rules(world, world.quiz, wrong_penalty="0.5")
    doing.sit(world.quiz, world.student, {1: None, 2: "0.667"})
    doing.sit(world.quiz, world.classmate, {2: "0.333"})
    applied(propose_key(world, "1/3"))
    assert marks(world) == [Fraction(1, 2), 1]


def test_an_edited_question_is_marked_again_by_its_latest_version(sat):
    steps.edit(sat, "two-thirds", accept=[0.333], mistakes=[])
    regrade = applied(latest(sat, "two-thirds"))
    assert marks(sat) == [2, 2]
    steps.undone(regrade)
    assert marks(sat) == [2, 1]


def test_a_reworded_question_is_not_carried_over_but_its_old_key_can_be_corrected(sat):
    steps.edit(sat, "two-thirds", prompt="What is one tenth?", answer=0.1)
    regrade = applied(latest(sat, "two-thirds"))
    assert (effects.stored(regrade).tally["left"], marks(sat)) == (2, [2, 1])
    applied(propose_key(sat, "1/3"))
    assert marks(sat) == [1, 2]
    assert steps.question(sat).latest.content["answer"] == 0.1


def test_a_mended_generator_is_run_on_the_seeds_that_were_dealt(world, monkeypatch):
    monkeypatch.setattr(redrawing, "SEEDS", 1)
    doing.sit(world.quiz, world.student, {3: None})
    attempt = doing.start(world.quiz, world.classmate)
    doing.answer(attempt, 3, str(int(doing.key(attempt, 3)["s0-0"]) + 1))
    doing.hand_in(attempt)
    world.course.secret = "so that the new stock holds other sums"
    world.course.save()
    source = steps.question(world, "add-two").latest.content["source"]
    steps.edit(world, "add-two", source=source.replace('"answer": a + b', '"answer": a + b + 1'))
    applied(latest(world, "add-two"))
    assert marks(world) == [0, 2]
    assert Variant.objects.filter(number=None).count() == 2


@pytest.mark.parametrize("room", [0, 20])
def test_work_that_races_with_the_switch_is_kept_and_marked_by_the_new_key(
    world, monkeypatch, room
):
    attempt = doing.start(world.quiz, world.student)
    doing.answer(attempt, 2, "0.667")
    catch_up, races = slots.catch_up, [True]

    def racing(regrade, lease):
        done = catch_up(regrade, lease)
        if races and races.pop():
            doing.answer(attempt, 2, "0.333")
            doing.sit(world.quiz, world.classmate, {2: "0.333"})
        return done

    monkeypatch.setattr(slots, "IN_SWITCH", room)
    monkeypatch.setattr(slots, "catch_up", racing)
    regrade = steps.confirmed(previewed(propose_key(world, "1/3")))
    slot = attempt.slots.get(position=2)
    assert (slot.raw, slot.revision, slot.credit) == ({"s0-0": "0.333"}, 2, 1)
    assert moves(regrade) == {"classmate": (0, 1)}
    assert doing.answer(attempt, 2, "0.667").slot.credit == 0


def test_an_attempt_dealt_before_the_switch_and_saved_after_it_is_up_to_date(world, monkeypatch):
    deal = starting.draw

    def slow_deal(*arguments):
        dealt = deal(*arguments)
        applied(propose_key(world, "1/3"))
        applied(drop(world, "mean-is-baseline"))
        return dealt

    monkeypatch.setattr(starting, "draw", slow_deal)
    assert doing.sit(world.quiz, world.student, {2: "0.333"}).share == Fraction(1, 3)


def test_a_last_moment_mark_under_a_total_held_at_zero_is_not_missed(world, monkeypatch):
    doing.set_rules(world, world.quiz, wrong_penalty="1")
    attempt = doing.sit(world.quiz, world.student, {1: "1", 2: "0.333"})
    regrade = previewed(propose_key(world, "1/3"))
    monkeypatch.setattr(slots, "catch_up", lambda *_: by_hand(attempt, 1, override=0) or 1)
    steps.confirmed(regrade)
    assert marks(world)[0] == 1


def test_work_handed_in_after_the_preview_is_regraded_and_listed(sat):
    regrade = previewed(propose_key(sat, "1/3"))
    doing.sit(sat.quiz, cast.enrol(sat.course, "latecomer"), {2: "0.333"})
    assert moves(steps.confirmed(regrade))["latecomer"] == (0, 1)
    assert regrade.state == "applied"


def test_a_preview_that_no_longer_holds_is_refreshed_and_not_applied(sat):
    regrade = previewed(propose_key(sat, "1/3"))
    by_hand(sat.right, 2, override=1)
    steps.confirmed(regrade)
    assert (regrade.state, moves(regrade)) == ("ready", {"classmate": (1, 2)})
    assert marks(sat) == [2, 1]
    with pytest.raises(Refused, match="preview has changed"):
        deciding.apply(sat.instructor, regrade, regrade.edition - 1, "From an old tab")


def test_a_regrade_is_refused_once_its_question_has_changed(sat):
    first, second = previewed(propose_key(sat, "1/3")), previewed(drop(sat))
    deciding.apply(sat.instructor, first, first.edition, "It was wrong")
    applied(drop(sat, "add-two"))
    with pytest.raises(Refused, match="Another regrade"):
        steps.confirmed(second)
    third = previewed(propose_key(sat, "0.5"))
    deciding.apply(sat.instructor, third, third.edition, "It was wrong")
    steps.edit(sat, "two-thirds", explanation="Edited.")
    assert previewed(third).state == "failed"
    assert "edited in the meantime" in third.notice
    assert marks(sat) == [2, 4]


def test_a_regrade_discarded_while_it_is_applied_changes_nothing(sat, monkeypatch):
    regrade = previewed(propose_key(sat, "1/3"))
    monkeypatch.setattr(slots, "catch_up", lambda *_: deciding.discard(regrade) or 1)
    assert steps.confirmed(regrade).state == "discarded"
    assert marks(sat) == [2, 1]


def test_a_switch_that_fails_leaves_nothing_half_applied(sat, monkeypatch):
    regrade, version = previewed(propose_key(sat, "1/3")), steps.question(sat).latest_id
    with monkeypatch.context() as patch:
        patch.setattr("courseware.courses.audit.record", lambda *_: 1 / 0)
        steps.confirmed(regrade)
    assert (marks(sat), steps.question(sat).latest_id) == ([2, 1], version)
    with time_machine.travel(timezone.now() + timedelta(minutes=1)):
        assert previewed(regrade).state == "applied"
    assert marks(sat) == [1, 2]


@pytest.mark.parametrize(
    ("text", "cause"), [("0.667", "already accept"), ("", "already accept"), ("nan", "be a key")]
)
def test_a_key_that_changes_nothing_or_cannot_be_read_is_refused(world, text, cause):
    with pytest.raises(Refused, match=cause):
        propose_key(world, text)
    assert not world.course.regrades.exists()


def test_a_corrected_question_keeps_its_images_as_files(world):
    images = {"a plot.png": "iVBORw0KGgo="}
    steps.edit(world, "two-thirds", prompt="See ![a plot](<a plot.png>)", images=images)
    doing.sit(world.quiz, world.student, {2: "0.333"})
    regrade = applied(propose_key(world, "1/3"))
    version = steps.question(world).latest
    assert version.content["prompt"] == "See ![a plot](a%20plot.png)"
    assert version.content["images"] == images
    assert version.variants.get().data == regrade.corrected
