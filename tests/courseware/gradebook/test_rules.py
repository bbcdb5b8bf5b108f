"""The pure rules: cells, dropping, totals and final marks."""

from datetime import UTC, datetime
from fractions import Fraction as F
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from courseware.attempts.marking import share_of
from courseware.attempts.models import Slot
from courseware.gradebook import cells, totals
from courseware.gradebook.cells import Cell, Part, State
from courseware.gradebook.dropping import best_share
from courseware.grading.counting import Entry
from grader.authoring.scheme import Scheme

seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)
shares = st.fractions(0, 1, max_denominator=12)
points = st.sampled_from([F(1, 6), F(1), F(5, 2), F(10), F(100)])
marks = st.lists(
    st.tuples(shares, points).map(lambda p: (p[0] * p[1], p[1])), min_size=1, max_size=6
)
parts = st.builds(Part, shares, shares, st.booleans())


def cell(earned, possible):
    if isinstance(earned, State):
        return Cell(earned, F(possible), F(1) if earned is State.WAITING else None)
    return Cell(State.MARKED, F(possible), F(earned))


def reckon(*categories, **rules):
    """Each category is its settings, and then its pairs of earned and possible."""
    declared = [{"title": f"C{n}"} | each[0] for n, each in enumerate(categories)]
    scheme = Scheme(categories=declared, **rules)
    inside = [
        {f"{n}.{k}": cell(*pair) for k, pair in enumerate(each[1:])}
        for n, each in enumerate(categories)
    ]
    possible = [{key: each.possible for key, each in found.items()} for found in inside]
    groups = totals.groups_of(scheme, list(zip(scheme.categories, possible, strict=True)))
    total = totals.total(groups, {key: each for found in inside for key, each in found.items()})
    return total, totals.final(scheme, total)


def earned(*categories, **rules):
    total, _ = reckon(*categories, **rules)
    return total.cell.earned, total.cell.possible


@seeded
@given(st.integers(1, 60), points)
def test_n_nths_are_exactly_full_marks_and_an_item_worth_nothing_does_no_harm(n, worth):
    slots = [Slot(points=F(1, n), credit=F(1)) for _ in range(n)] + [Slot(points=F(0), credit=F(0))]
    assert cells.questions_part(share_of(slots), worth, F(0), False).final == worth
    assert earned([{}, *[(F(1, n), F(1, n))] * n, (0, 0)]) == (1, 1)


def test_six_sixths_reach_a_threshold_of_full_marks_even_rounded_down():
    _, final = reckon([{"points": 30}, *[(F(1, 6), F(1, 6))] * 6], pass_at=30, rounding="down")
    assert (final.mark, final.passed) == (30, True)


@seeded
@given(shares, points, shares)
def test_a_late_penalty_takes_its_share_and_no_more(share, worth, penalty):
    part = cells.questions_part(share, worth, penalty, False)
    assert part.final + share * worth * penalty == share * worth
    assert part.late == (penalty > 0)


@seeded
@given(st.lists(parts, min_size=1, max_size=5), st.data())
def test_within_a_sitting_private_marks_never_choose_the_attempt(made, data):
    others = [Part(part.public, data.draw(shares), part.waiting) for part in made]
    first_best = max(range(len(made)), key=lambda place: made[place].public)
    for attempts in (made, others):
        chosen = cells.counting_attempt([(None, part) for part in attempts], "best", private=True)
        assert chosen.final == attempts[first_best].final
        assert chosen.waiting == any(part.waiting for part in attempts)


@seeded
@given(st.lists(parts, min_size=1, max_size=5))
def test_a_resit_never_lowers_the_best_and_always_replaces_the_latest(made):
    attempts = list(enumerate(made))
    assert cells.counting_attempt(attempts, "best", True).final == max(p.final for p in made)
    assert cells.counting_attempt(attempts, "latest", True) == made[-1]


@seeded
@given(st.lists(st.tuples(*[st.integers(0, 100)] * 3), min_size=1, max_size=5))
def test_before_release_a_cell_does_not_depend_on_private_marks(rows):
    at = datetime(2027, 1, 1, tzinfo=UTC)

    def seen(which):
        made = [
            Entry(n, 1, 1, 7, None, at, False, "scored", 0.0, 0.0, row[0] / 100, row[which] / 100)
            for n, row in enumerate(rows)
        ]
        return cells.cell_of(cells.tasks_part(made, {7: F(10)}, cells.no_penalty), F(10), False)

    best = F(max(row[0] for row in rows), 10)
    assert seen(1) == seen(2) == Cell(State.MARKED, F(10), best, provisional=True)


def test_the_drop_is_the_one_that_helps_most_and_not_the_lowest_percentage():
    assert best_share([(F(0), F(1)), (F(40), F(100)), (F(10), F(10))], 1) == (F(10, 11), {1})


@settings(seeded, max_examples=200)
@given(marks, st.integers(0, 7))
def test_no_other_drop_does_better(pairs, drop):
    def share(kept):
        return sum(e for e, _ in kept) / sum(p for _, p in kept)

    keep = max(1, len(pairs) - drop)
    found, dropped = best_share(pairs, drop)
    assert found == max(map(share, combinations(pairs, keep)))
    assert found == share([pair for n, pair in enumerate(pairs) if n not in dropped])
    assert len(dropped) == len(pairs) - keep


rules = st.fixed_dictionaries(
    {"drop_lowest": st.integers(0, 2), "equal": st.booleans(), "cap": st.sampled_from([None, 7])}
)


@seeded
@given(marks, marks, rules, rules, shares)
def test_a_better_mark_never_lowers_a_total_and_a_bonus_keeps_to_its_cap(main, extra, a, b, rise):
    bonus = b | {"bonus": True, "cap": 3}
    (got, possible), *rest = main
    before, most = earned([a, *main], [bonus, *extra])
    after, _ = earned([a, (got + (possible - got) * rise, possible), *rest], [bonus, *extra])
    assert 0 <= before <= after <= most + 3
    assert 0 <= before - earned([a, *main])[0] <= 3
    assert before == earned([a, *main[::-1]], [bonus, *extra[::-1]])[0]


@seeded
@given(marks, rules, points)
def test_excused_work_is_as_if_it_had_not_been_set(pairs, category, worth):
    category |= {"points": 20}
    assert earned([category, *pairs, (State.EXCUSED, worth)]) == earned([category, *pairs])


def test_weights_share_out_the_total():
    # 60 × 15/20 + 40 × (1/2 + 10/10) / 2
    found = earned([{"weight": 3}, (15, 20)], [{"weight": 2, "equal": True}, (1, 2), (10, 10)])
    assert found == (75, 100)


def test_a_category_of_plain_points_is_worth_what_is_left_after_the_drop():
    assert earned([{"drop_lowest": 1}, (2, 10), (7, 10), (9, 10)]) == (16, 20)


def test_an_excused_category_scales_the_others_but_not_the_bonus():
    exam, project = [{"points": 20}, (5, 10)], [{"points": 10}, (State.EXCUSED, 10)]
    assert earned(exam, project, [{"points": 3, "bonus": True}, (2, 3)]) == (17, 30)
    assert reckon(project)[0].cell.state is State.EXCUSED


def test_missing_waiting_and_zero_stay_apart():
    found = {
        state: reckon([{}, (state, 10), (6, 10)])[0]
        for state in (0, State.MISSING, State.WAITING, State.NOT_YET)
    }
    assert {total.cell.earned for total in found.values()} == {6}
    flags = [(total.waiting, total.unfinished) for total in found.values()]
    assert flags == [(False, False), (False, False), (True, False), (False, True)]


def test_optional_work_left_undone_holds_nothing_up_but_an_empty_category_does():
    assert not reckon([{}, (6, 10)], [{"bonus": True}, (State.NOT_YET, 5)])[0].unfinished
    assert reckon([{}, (6, 10)], [{"points": 20}])[0].unfinished


@pytest.mark.parametrize(
    ("exam", "rest", "expected"),
    [
        ("10", "7.5", (18, "Pass", True)),
        ("10", "7.49", (17, "Fail", False)),
        ("9.99", "10", (20, "Fail", False)),
        ("9.996", "10", (20, "Pass", True)),
        ("20", "10.4", (30, "Pass", True)),
        ("20", "12", (30, "Honours", True)),
    ],
)
def test_a_final_mark_is_rounded_judged_labelled_and_capped(exam, rest, expected):
    labels = [{"at": 31, "label": "Honours"}, {"at": 18, "label": "Pass"}]
    rules = {"round_to": 1, "pass_at": 18, "cap": 30, "labels": labels}
    _, final = reckon([{"pass_at": 10}, (exam, 20)], [{}, (rest, 13)], **rules)
    assert (final.mark, final.label, final.passed) == expected


@seeded
@given(st.fractions(0, 30, max_denominator=400), st.sampled_from(["0.01", "0.25", "1"]))
def test_rounding_gives_the_neighbouring_multiple_of_its_step(value, step):
    down, nearest, up = (
        reckon([{}, (value, 30)], round_to=step, rounding=way)[1].mark
        for way in ("down", "nearest", "up")
    )
    assert down % F(step) == up % F(step) == 0
    assert value - F(step) < down <= value <= up < value + F(step)
    assert nearest == (down if value - down < up - value else up)
