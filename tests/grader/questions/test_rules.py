from fnmatch import fnmatchcase
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader import questions
from grader.questions.rekeying import corrected
from grader.questions.rules import fits


def load(kind, **keys):
    return questions.load({"kind": kind, "prompt": "Q", **keys})


def marked(variant, typed):
    return questions.mark(variant, 0, {"s0-0": typed}).sections[0]


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.text("ab*", max_size=6), st.text("ab", max_size=6))
def test_a_wildcard_fits_what_it_fits_in_a_shell(pattern, text):
    assert fits(pattern, text) == fnmatchcase(text, pattern)


def test_a_named_mistake_can_earn_the_credit_of_a_rule():
    rules = [{"answer": 0.25, "credit": 0.5}]
    variant = load("number", answer=0.5, decimals=2, rules=rules, mistakes=[["no root", 0.25]])
    marking = marked(variant, "0.254")
    assert (marking.credit, marking.mistakes) == (Fraction(1, 2), ("no root",))


def test_a_rule_that_no_whole_number_can_fit_is_refused():
    with pytest.raises(questions.InvalidQuestion, match="not a whole number"):
        load("number", answer=2, rules=[{"answer": 2.5, "credit": 0.5}])


def test_a_corrected_key_is_the_only_one_with_full_credit():
    rules = [{"answer": "a*", "credit": 1}, {"answer": "b", "credit": 0.5}]
    variant = corrected(load("text", answer="a", also=["d"], rules=rules), 0, {"s0-0": "c"})
    assert [marked(variant, typed).credit for typed in "abcd"] == [0, 0.5, 1, 0]


def test_a_corrected_choice_loses_its_second_key():
    options = [{"text": "a", "right": True}, {"text": "b", "credit": 1}, "c"]
    variant = load("choice", options=options, shuffle=False)
    assert questions.solution(variant, 0).sections[0].key == "a\n\nAlso accepted:\n\nb"
    variant = corrected(variant, 0, {"s0-0": "2"})
    assert [marked(variant, typed).credit for typed in "012"] == [0, 0, 1]


def test_a_corrected_statement_loses_the_feedback_of_its_old_key():
    variant = load("true-false", answer=True, if_right="Indeed", if_wrong="It is true")
    variant = corrected(variant, 0, {"s0-0": "1"})
    assert [marked(variant, typed).feedback for typed in "01"] == ["", ""]


@pytest.mark.parametrize(
    ("key", "margin", "right", "wrong"),
    [
        (0.1 + 0.2, 0, "0.3", "0.300000000001"),
        (0.1 + 0.2, 0.1, "0.2", "0.199999999999"),
        (1 / 3, 0, "1/3", "0.3333"),
        (10**15, 0, "1e15", "1000000000000001"),
    ],
)
def test_binary_noise_in_a_key_costs_no_mark(key, margin, right, wrong):
    variant = load("number", answer=key, absolute=margin)
    assert [marked(variant, typed).credit for typed in (right, wrong)] == [1, 0]


def test_a_share_given_for_a_percentage_is_named():
    variant = load("number", answer=200 / 3, decimals=1, unit="%")
    assert marked(variant, "0.667").mistakes == ("100 times too small",)


@pytest.mark.parametrize(
    ("key", "typed", "credit"), [("1e-3", "1e3", 0), ("2x-3", "2x3", 0), ("F1", "F-1", 1)]
)
def test_a_minus_sign_in_text_is_not_taken_for_a_hyphen(key, typed, credit):
    assert marked(load("text", answer=key), typed).credit == credit
