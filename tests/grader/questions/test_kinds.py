from fractions import Fraction
from itertools import permutations

import pytest
from scipy.stats import kendalltau

from grader import questions
from tests.grader.questions.examples import EXAMPLES, answer, example, fields, marked

MISSES = "The false negative rate"


def test_true_false_is_marked_by_its_label():
    variant = example("true-false")
    assert (marked(variant, "True").credit, marked(variant, "False").credit) == (1, 0)


def test_a_wrong_option_gives_its_feedback_mistake_and_partial_credit():
    near = {"text": "B", "credit": 0.333333, "feedback": "Nearly.", "mistake": "B for A"}
    variant = example("choice", options=[{"text": "A", "right": True}, near])
    (section,) = marked(variant, "B").sections
    assert (section.credit, section.feedback) == (Fraction(1, 3), "Nearly.")
    assert section.mistakes == ("B for A",)


@pytest.mark.parametrize("typed", ["0,1,2,3", "4", "-1", "00", "Recall"])
def test_a_choice_that_is_not_on_the_page_is_a_problem_and_earns_nothing(typed):
    variant = example("choice")
    raw = {fields(variant, 0)[0].name: typed}
    assert questions.read(variant, 0, raw).problems
    assert questions.mark(variant, 0, raw).credit == 0


@pytest.mark.parametrize(
    ("ticked", "partial"),
    [
        ({"Precision", "F1"}, 1),
        ({"F1"}, Fraction(1, 2)),
        ({"Precision", "F1", "Recall"}, Fraction(1, 2)),
        ({"Precision", "F1", "Recall", MISSES}, 0),
        ({"Recall", MISSES}, 0),
    ],
)
def test_a_wrong_tick_cancels_a_right_one(ticked, partial):
    assert marked(example("multi-select"), ticked).credit == partial
    assert marked(example("multi-select", scoring="all"), ticked).credit == (partial == 1)


def test_ticking_one_box_twice_counts_once():
    variant = example("multi-select")
    raw = {name: f"{value},{value}" for name, value in answer(variant, {"F1"}).items()}
    assert questions.mark(variant, 0, raw).credit == Fraction(1, 2)


@pytest.mark.parametrize(
    ("ticked", "credit"), [("ABC", 1), ("AB", "0.66"), ("ABD", "0.16"), ("D", 0)]
)
def test_weights_are_summed_and_held_between_0_and_1(ticked, credit):
    options = [{"text": text, "right": True, "credit": 0.33} for text in "ABC"]
    options.append({"text": "D", "credit": -0.5})
    variant = example("multi-select", options=options, scoring="weights")
    assert marked(variant, set(ticked)).credit == Fraction(credit)


@pytest.mark.parametrize(
    ("key", "typed", "credit"),
    [
        *[("k-means", typed, 1) for typed in ["K means.", "kmeans", " k – Means ", "ｋ-means"]],
        ("Bayes' rule", "bayes’ rule", 1),
        ("k-means", "k-medians", 0),
        ("12", "1 2", 0),
        ("12", "1-2", 0),
        ("-1", "1", 0),
    ],
)
def test_short_text_ignores_only_how_it_was_typed(key, typed, credit):
    assert marked(example("text", answer=key), typed).credit == credit


def test_exact_text_minds_case():
    variant = example("text", answer="df.T", exact=True)
    assert (marked(variant, " df.T ").credit, marked(variant, "df.t").credit) == (1, 0)


@pytest.mark.parametrize(
    ("kind", "limit"), [("text", questions.MAX_TEXT), ("open", questions.MAX_ESSAY)]
)
def test_text_past_its_limit_is_a_problem(kind, limit):
    variant = example(kind)
    assert not questions.read(variant, 0, answer(variant, "a" * (limit - 2) + "\r\na")).problems
    assert questions.read(variant, 0, answer(variant, "a" * (limit + 1))).problems


def test_sorting_gives_equal_credit_for_each_item():
    given = {"F1": "Classification", "Recall": "Regression", "MSE": "Regression"}
    assert marked(example("sorting"), given).credit == Fraction(2, 4)
    assert marked(example("sorting", scoring="all"), given).credit == 0


def test_matching_offers_each_entry_once_to_every_item():
    variant = example(
        "matching", pairs=[["a", "X"], ["b", "X"], ["c", "Y"]], distractors=["Y", "Z"]
    )
    assert [sorted(o.label for o in f.options) for f in fields(variant, 0)] == [list("XYZ")] * 3
    assert marked(variant, {"a": "X", "b": "X", "c": "Z"}).credit == Fraction(2, 3)


def test_ordering_earns_kendalls_tau_and_never_less_than_0():
    variant = example("ordering", items=list("abcd"))
    for order in permutations(range(1, 5)):
        credit = marked(variant, dict(zip("abcd", map(str, order), strict=True))).credit
        assert credit == pytest.approx(max(kendalltau(order, range(4)).statistic, 0))


def test_one_position_for_every_item_is_a_problem_and_earns_nothing():
    variant = example("ordering")
    raw = answer(variant, *"1111")
    assert len(questions.read(variant, 0, raw).problems) == 4
    assert questions.mark(variant, 0, raw).credit == 0


def test_a_table_is_marked_cell_by_cell_against_one_whole_key():
    variant = example("table", accept=[[[38, 2], [3, 7]]])
    assert marked(variant, "7", "3", "x", "").credit == Fraction(2, 4)
    assert marked(variant, "38", "2", "3", "7").credit == 1
    assert marked(variant, "7", "3", "3", "7").credit == Fraction(2, 4)


def test_an_open_answer_waits_for_a_person_with_the_rubrics_shares():
    variant = example("open")
    assert marked(variant, "Most rows are honest.").waiting
    rubric = questions.solution(variant, 0).sections[0].rubric
    assert [criterion.share for criterion in rubric] == [Fraction(2, 3), Fraction(1, 3)]


def test_a_part_that_waits_counts_as_0_until_it_is_awarded():
    variant = example("parts", parts=[EXAMPLES["true-false"], EXAMPLES["open"] | {"weight": 3}])
    raw = answer(variant, "True", "Because.")
    before, after = (questions.mark(variant, 0, raw, each) for each in ({}, {2: Fraction(1, 3)}))
    assert (before.credit, before.waiting) == (Fraction(1, 4), True)
    assert (after.credit, after.waiting) == (Fraction(1, 2), False)


def test_six_sixths_and_a_part_worth_nothing_make_exactly_full_marks():
    parts = [EXAMPLES["true-false"] | {"weight": weight} for weight in [1 / 6] * 6 + [0]]
    assert marked(example("parts", parts=parts), *["True"] * 6, "False").credit == 1


@pytest.mark.parametrize(
    ("typed", "credits"),
    [
        (("0.5", "0.6", "0.55"), [0, 1, 1]),  # 2 × 0.5 × 0.6 / 1.1 = 0.545
        (("0.5", "0.6", "0.67"), [0, 1, 1]),
        (("0.75", "0.6", "0.55"), [1, 1, 0]),
        (("", "0.6", "0.55"), [0, 1, 0]),
        (("0", "0", "0"), [0, 0, 0]),
        (("1e400", "1e300", "1"), [0, 0, 0]),
    ],
)
def test_a_part_that_follows_from_an_earlier_wrong_value_earns_credit(typed, credits):
    assert [each.credit for each in marked(example("parts"), *typed).sections[1:]] == credits


def test_a_part_can_follow_from_the_cells_of_a_table():
    recall = {"kind": "number", "prompt": "Recall?", "answer": 0.7, "decimals": 2}
    recall["follow"] = "n[0][0] / (n[0][0] + n[0][1])"
    variant = example("parts", parts=[EXAMPLES["table"] | {"name": "n"}, recall])
    assert marked(variant, "7", "2", "3", "38", "7/9").credit == Fraction(3, 4)


def following(formula):
    *earlier, last = EXAMPLES["parts"]["parts"]
    return {"parts": [*earlier, last | {"follow": formula}]}


@pytest.mark.parametrize(
    ("kind", "changes", "message"),
    [
        ("choice", {"options": ["A", "B"]}, "exactly one option must be right, not 0"),
        ("choice", {"options": [{"text": "A b", "right": True}, " A  b"]}, 'both "A b"'),
        ("choice", {"options": [{"text": "A", "right": True}, 3]}, r"options\[2\].text: .* not 3$"),
        ("multi-select", {"scoring": "weights"}, "must add up to 1"),
        ("true-false", {"answer": "yes"}, "answer: should be a valid boolean"),
        ("true-false", {"prompt": " "}, "prompt: "),
        ("true-false", {"weight": 0}, "weight: this key belongs to a part"),
        ("number", {"figures": 2}, "decimals or figures, not both"),
        ("table", {"answer": [[1, 2], [3]]}, "2 lists of 2 numbers"),
        ("sorting", {"categories": {"A": ["x"], "B": ["x"]}}, 'two items are both "x"'),
        ("ordering", {"items": list(map(str, range(51)))}, "at most 50"),
        ("parts", {"parts": [EXAMPLES["parts"]]}, r"parts\[1\]"),
        ("parts", {"parts": [{"kind": "text", "prompt": "?"}]}, r"^parts\[1\].answer: .*required$"),
        ("parts", {"parts": [EXAMPLES["text"] | {"weight": 0}]}, "a weight above 0"),
        ("parts", following("p + q"), "q is not an earlier number"),
        ("parts", following("(p + r) / 2"), "gives 0.675 from the earlier keys"),
        ("parts", following("9 ** 9 ** 9"), "gives no value"),
        ("parts", following("p.real"), "but not p.real"),
        ("parts", following("p ^ 2"), r"but not p \^ 2"),
        ("parts", following("p +"), "not a formula"),
    ],
)
def test_a_faulty_question_is_refused_with_its_key_and_cause(kind, changes, message):
    with pytest.raises(questions.InvalidQuestion, match=message):
        example(kind, **changes)
