import pytest

from grader import questions
from grader.authoring.variants import sound
from grader.questions.rekeying import accepting, corrected
from tests.grader.questions.examples import EXAMPLES, answer

OPTIONS = [
    {"text": "a", "right": True, "feedback": "Yes."},
    {"text": "b", "mistake": "b for a", "feedback": "No."},
    "c",
]
WEIGHTED = [{"text": "a", "right": True, "credit": 1}, {"text": "b", "credit": -1}, "c"]
TABLE = {"kind": "table", "rows": ["r"], "columns": ["x", "y"], "answer": [[1, 2]]}
# A question, its right answer, and another.
CASES = [
    ({"kind": "true-false", "answer": True}, ["True"], ["False"]),
    ({"kind": "choice", "options": OPTIONS}, ["a"], ["b"]),
    ({"kind": "multi-select", "options": OPTIONS}, [{"a"}], [{"b", "c"}]),
    ({"kind": "multi-select", "options": WEIGHTED, "scoring": "weights"}, [{"a"}], [{"b", "c"}]),
    ({"kind": "number", "answer": 4, "unit": "m", "mistakes": [["half", 2]]}, ["4"], ["2 m"]),
    ({"kind": "text", "answer": "mean", "mistakes": [["slip", "mode"]]}, ["mean"], ["Mode"]),
    (TABLE | {"mistakes": [["swapped", [[2, 1]]]]}, ["1", "2"], ["2", "1"]),
    (
        {"kind": "matching", "pairs": [["a", "1"], ["b", "2"]], "distractors": ["3"]},
        [{"a": "1", "b": "2"}],
        [{"a": "3", "b": "3"}],
    ),
    (
        {"kind": "sorting", "categories": {"x": ["a"], "y": ["b"]}},
        [{"a": "x", "b": "y"}],
        [{"a": "y", "b": "y"}],
    ),
    (
        {"kind": "ordering", "items": ["a", "b", "c"]},
        [{"a": "1", "b": "2", "c": "3"}],
        [{"a": "2", "b": "3", "c": "1"}],
    ),
]


def load(data):
    return questions.load({"prompt": "Which?"} | data)


def credits(variant, entries):
    marks = (
        questions.mark(variant, seed, answer(variant, *entries, seed=seed)) for seed in range(6)
    )
    return {marking.credit for marking in marks}


def test_every_kind_with_a_key_has_a_case():
    assert {data["kind"] for data, *_ in CASES} == EXAMPLES.keys() - {"open", "parts"}


@pytest.mark.parametrize("change", [corrected, accepting])
@pytest.mark.parametrize(("data", "old", "new"), CASES)
def test_the_new_answer_is_right_under_every_shuffle_and_asks_the_same(change, data, old, new):
    variant = load(data)
    changed = sound(questions.dump(change(variant, 7, answer(variant, *new, seed=7))))
    assert credits(changed, new) == {1}
    assert (credits(changed, old) == {1}) == (change is accepting)
    assert questions.identity(changed) == questions.identity(variant)
    assert questions.mark(changed, 0, answer(changed, *new)).sections[0].feedback == ""
    assert change(variant, 7, answer(variant, *old, seed=7)) == variant


def test_a_corrected_key_takes_the_place_of_every_accepted_answer():
    variant = load({"kind": "text", "answer": "PCA", "accept": ["principal components"]})
    changed = corrected(variant, 0, answer(variant, "LDA"))
    assert credits(changed, ["principal components"]) == {0}


def test_parts_that_are_left_alone_keep_their_unrounded_keys():
    third = {"kind": "number", "prompt": "A third?", "answer": 1 / 3, "decimals": 2}
    variant = load({"kind": "parts", "parts": [third, third, third]})
    changed = corrected(variant, 0, answer(variant, "0.33", "0.5", ""))
    assert [part.answer for part in changed.parts] == [1 / 3, 0.5, 1 / 3]


@pytest.mark.parametrize(
    ("entries", "cause"),
    [(["1", ""], "every field"), (["1", "2.5"], "whole number"), (["1", "x"], "number")],
)
def test_an_answer_that_cannot_be_a_key_is_refused_with_the_cause(entries, cause):
    variant = load(TABLE)
    with pytest.raises(questions.InvalidQuestion, match=cause):
        corrected(variant, 0, answer(variant, *entries))
