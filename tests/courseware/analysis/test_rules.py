from fractions import Fraction
from math import sqrt

import pytest

from courseware.analysis import lagging, measures
from courseware.analysis.findings import Doubt
from courseware.analysis.responses import Response, doubt, part_findings, responses
from courseware.gradebook.cells import Cell, State
from grader import questions

ONE = Fraction(1)


def papers(*rows):
    return [
        {n: measures.Marked(ONE, Fraction(x)) for n, x in enumerate(row) if x is not None}
        for row in rows
    ]


def test_alpha_and_the_standard_error_match_a_hand_calculation():
    # The items' variances are 1/4, 1/3 and 1/4, and the total's is 5/3.
    found = measures.reliability(papers((1, 1, 1), (1, 1, 0), (1, 0, 0), (0, 0, 0)))
    assert found.alpha == 0.75
    assert found.error == pytest.approx(sqrt(5 / 3) * sqrt(0.25) / 3)


def test_a_place_that_one_paper_lacks_is_left_out_of_alpha():
    found = measures.reliability(papers((1, 1, 1, 0), (1, 1, 0, None), (1, 0, 0, 1), (0, 0, 0, 1)))
    assert (found.places, found.alpha) == (3, 0.75)


@pytest.mark.parametrize("rows", [[], [(1, 0)], [(1,), (0,)], [(1, 0), (0, 1)]])
def test_alpha_needs_two_students_two_questions_and_totals_that_differ(rows):
    assert measures.reliability(papers(*rows)) is None


def test_a_mark_that_never_varies_has_no_discrimination():
    assert measures.discrimination([0.1] * 3, [0.2, 0.5, 0.9]) is None


def test_a_mark_on_an_edge_falls_in_the_upper_bar_and_full_marks_in_the_last():
    shares = [Fraction(0), Fraction(3, 10), Fraction(299, 1000), ONE]
    assert measures.distribution(shares).bins == (1, 0, 1, 1, 0, 0, 0, 0, 0, 1)


def ranked(letters):
    """From the weakest student to the strongest. K is the key."""
    return [Response(n, x == "K", x, (x,), {}) for n, x in enumerate(letters)]


@pytest.mark.parametrize(
    ("letters", "expected"),
    [
        ("KKaK KbbK bbbK", Doubt(4, 3, "b", 3)),
        ("bbbb bbbb bbbb", Doubt(4, 4, "b", 4)),
        ("KKKK KKKK Kabc", Doubt(4, 3)),  # the correlation is -0.75, beyond -2/√12
        ("bbbb bbbb bbbK", None),  # a trap that only the strongest escapes
        ("abab aKbK KKKK", None),
        ("KKK bbb bbb", None),  # too few to tell
    ],
)
def test_a_key_is_doubted_when_strong_students_miss_it(letters, expected):
    assert doubt(ranked(letters.replace(" ", ""))) == expected


def choose(variant, seed, *labels):
    field = questions.form(variant, seed)[0].fields[0]
    raw = {field.name: ",".join(o.value for o in field.options if o.label in labels)}
    [(_, response)] = responses(variant, seed, raw, seed, generated=False)
    return response


@pytest.mark.parametrize(
    ("kind", "ticks", "expected"),
    [
        ("choice", ["a", "b", "b"], [("b", False, 2, 1), ("a", True, 1, 0), ("c", False, 0, 0)]),
        (
            "multi-select",
            ["ab", "a", "ac"],
            [("a", True, 3, 1), ("b", False, 1, 0), ("c", False, 1, 1)],
        ),
    ],
)
def test_options_are_counted_under_any_shuffle_and_unchosen_ones_are_listed(kind, ticks, expected):
    options = [{"text": "a", "right": True}, "b", "c"]
    variant = questions.load({"kind": kind, "prompt": "Which?", "options": options})
    given = [choose(variant, seed, *labels) for seed, labels in enumerate(ticks)]
    choices = part_findings(0, given).choices
    assert [(c.label, c.right, c.count, c.strong) for c in choices] == expected


def cells(*marks):
    ten = Fraction(10)
    return [
        Cell(x, ten) if isinstance(x, State) else Cell(State.MARKED, ten, x * ONE) for x in marks
    ]


@pytest.mark.parametrize(
    ("marks", "reasons"),
    [
        ((9, 9, 9, State.MISSING), ("missing",)),
        ((9, 9, 9, 9, State.MISSING), None),
        ((4, 5), ("low",)),
        ((5, 5, State.EXCUSED, State.NOT_YET, State.WAITING), None),
        ((9, 10, 7, 7), ("falling",)),
        ((9, 9, 7, 7), None),
        ((), None),
    ],
)
def test_falling_behind_is_missed_work_or_low_or_falling_marks(marks, reasons):
    found = lagging.lag(1, cells(*marks))
    assert (found and found.reasons) == reasons
