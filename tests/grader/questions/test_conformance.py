"""What every kind of question must do."""

import json
import re
import subprocess
import sys
from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from grader import questions
from grader.questions.markup import render
from grader.questions.variant import KINDS
from tests.grader.questions.examples import EXAMPLES, answer, example, fields

every_kind = pytest.mark.parametrize("kind", KINDS)

# The same question with another key.
CORRECTIONS = {
    "true-false": {"answer": False},
    "choice": {
        "options": [
            {"text": "Accuracy", "right": True},
            "Precision",
            "Recall",
            {"text": "None of these", "last": True},
        ]
    },
    "multi-select": {
        "options": ["The false negative rate", {"text": "Recall", "right": True}, "F1", "Precision"]
    },
    "number": {"answer": -700.5, "accept": [], "mistakes": []},
    "text": {"answer": "hit rate", "accept": []},
    "matching": {
        "pairs": [[left, "Accuracy"] for left, _ in EXAMPLES["matching"]["pairs"][::-1]],
        "distractors": ["Specificity", "Recall", "Precision"],
    },
    "sorting": {
        "categories": {"Regression": ["Recall", r"\(R^2\)", "MSE", "F1"], "Classification": []}
    },
    "ordering": {"items": EXAMPLES["ordering"]["items"][::-1]},
    "table": {"answer": [[1, 2], [3, 4]]},
    "open": {"answer": "Another.", "rubric": [{"text": "Other"}]},
    "parts": {"parts": [part | {"answer": 0.1} for part in EXAMPLES["parts"]["parts"]]},
}


def automatic(marking):
    return [section.credit for section in marking.sections if section.credit is not None]


@every_kind
def test_a_variant_survives_json_whatever_the_order_of_keys(kind):
    variant = example(kind)
    assert variant.kind == kind
    assert (
        questions.load(json.loads(json.dumps(questions.dump(variant), sort_keys=True))) == variant
    )


@every_kind
def test_a_variant_is_frozen(kind):
    variant = example(kind)
    assert hash(variant) == hash(example(kind))
    with pytest.raises(ValidationError):
        variant.prompt = "Another"


@every_kind
def test_an_unknown_key_is_refused_by_name(kind):
    with pytest.raises(questions.InvalidQuestion, match="anwser: this key is not known"):
        example(kind, anwser=1)


@every_kind
def test_the_solution_reads_cleanly_and_earns_all_automatic_credit(kind):
    variant = example(kind)
    for seed in range(20):
        raw = questions.solution(variant, seed).raw
        reading, marking = questions.read(variant, seed, raw), questions.mark(variant, seed, raw)
        assert (reading.problems, reading.blank, reading.complete) == ({}, False, True)
        assert (marking.credit, marking.waiting) == ((0, True) if kind == "open" else (1, False))


@every_kind
def test_a_blank_answer_earns_nothing_and_waits_for_nobody(kind):
    variant = example(kind)
    for raw in ({}, {field.name: " \n" for field in fields(variant, 0)}, {"other": "1"}):
        reading, marking = questions.read(variant, 0, raw), questions.mark(variant, 0, raw)
        assert (reading.blank, reading.complete, reading.problems) == (True, False, {})
        assert (marking.credit, marking.waiting) == (0, False)
        assert not any(questions.described(variant, 0, raw))


@every_kind
def test_each_declared_mistake_is_named_and_loses_credit(kind):
    variant = example(kind)
    made = list(questions.mistaken(variant, 5))
    assert {each.name for each in made} == {each[0] for each in EXAMPLES[kind].get("mistakes", [])}
    for section, name, raw in made:
        marking = questions.mark(variant, 5, raw)
        assert marking.credit < 1
        assert name in marking.sections[section].mistakes


@every_kind
def test_a_corrected_key_changes_neither_form_nor_identity_nor_reading(kind):
    before, after = example(kind), example(kind, **CORRECTIONS[kind], explanation="Corrected.")
    assert questions.identity(before) == questions.identity(after)
    for seed in range(20):
        raw = questions.solution(before, seed).raw
        assert questions.form(before, seed) == questions.form(after, seed)
        assert questions.read(before, seed, raw) == questions.read(after, seed, raw)
        assert questions.described(before, seed, raw) == questions.described(after, seed, raw)
        assert questions.mark(after, seed, raw).credit < 1


@every_kind
def test_another_prompt_is_another_identity(kind):
    assert questions.identity(example(kind)) != questions.identity(example(kind, prompt="Other?"))


@every_kind
def test_an_answer_is_described_alike_under_every_shuffle(kind):
    variant = example(kind)
    raws = {seed: questions.solution(variant, seed).raw for seed in range(20)}
    (words,) = {questions.described(variant, seed, raw) for seed, raw in raws.items()}
    assert words[-1]


@every_kind
def test_names_and_values_are_only_places_on_the_page(kind):
    variant = example(kind)
    names = [field.name for field in fields(variant, 1)]
    assert names == [field.name for field in fields(variant, 2)]
    assert len(set(names)) == len(names)
    for field in fields(variant, 1):
        assert re.fullmatch(r"[a-z0-9-]+", field.name)
        assert [int(option.value) for option in field.options] == list(range(len(field.options)))


@every_kind
def test_every_verb_gives_one_entry_a_section(kind):
    variant = example(kind)
    count = 4 if kind == "parts" else 1
    assert len(questions.form(variant, 0)) == len(questions.described(variant, 0, {})) == count
    assert len(questions.mark(variant, 0, {}).sections) == count
    assert len(questions.solution(variant, 0).sections) == count
    assert render(questions.solution(variant, 0).sections[-1].key)


@every_kind
def test_a_persons_credit_replaces_the_automatic_one(kind):
    variant = example(kind)
    awarded = dict.fromkeys(range(4), Fraction(1, 3))
    marking = questions.mark(variant, 0, questions.solution(variant, 0).raw, awarded)
    assert (marking.credit, marking.waiting) == (Fraction(1, 3), False)


ANYTHING = st.one_of(
    st.text(st.characters(), max_size=12),
    st.text("0123456789,.-+e/%^*x ()", max_size=10),
    st.sampled_from(["0", "1", "1,1", "99", "-1", "²", "1e400", "1e-400", "\ud800", "9" * 5000]),
    st.sampled_from([None, 3, ["0"]]),
)


@every_kind
@settings(derandomize=True, deadline=None, max_examples=80)
@given(texts=st.lists(ANYTHING, min_size=4, max_size=4), seed=st.integers())
def test_any_text_gets_a_reading_a_mark_and_a_description(kind, texts, seed):
    variant = example(kind)
    raw = {field.name: text for field, text in zip(fields(variant, seed), texts, strict=False)}
    reading, marking = questions.read(variant, seed, raw), questions.mark(variant, seed, raw)
    assert reading.shown.keys() | reading.problems.keys() <= raw.keys()
    assert all(type(credit) is Fraction for credit in [marking.credit, *automatic(marking)])
    assert 0 <= marking.credit <= 1
    assert not (reading.problems and marking.credit == 1)
    for words in questions.described(variant, seed, raw):
        assert "<img" not in render(words)


@pytest.mark.parametrize(("kind", "ways"), [("choice", 3), ("multi-select", 6), ("ordering", 24)])
def test_the_key_falls_in_each_place_about_equally_often(kind, ways):
    variant = example(kind)
    places = Counter(str(questions.solution(variant, seed).raw) for seed in range(100 * ways))
    assert len(places) == ways
    assert 60 < min(places.values()) <= max(places.values()) < 140


def test_the_shuffle_is_the_one_that_stored_answers_depend_on():
    # From: for o in Recall Precision Accuracy; do printf "7:0:$o" | b2sum; done
    variant = example("choice")
    labels = [option.label for option in fields(variant, 7)[0].options]
    assert labels == ["Accuracy", "Recall", "Precision", "None of these"]
    assert answer(variant, "None of these", seed=7) == {"s0-0": "3"}


def test_options_that_keep_their_order_are_part_of_the_identity():
    options = [{"text": "Low", "right": True}, "High"]
    orders = [example("choice", options=each, shuffle=False) for each in (options, options[::-1])]
    assert questions.identity(orders[0]) != questions.identity(orders[1])
    assert {fields(orders[0], seed)[0].options[0].label for seed in range(20)} == {"Low"}


def test_what_the_web_process_imports_loads_no_numerical_library():
    code = (
        "import sys, grader.questions.markup, grader.authoring.export;"
        "print(sorted({'numpy', 'pandas', 'sklearn', 'matplotlib'} & sys.modules.keys()))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
