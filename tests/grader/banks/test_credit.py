from fractions import Fraction
from xml.etree.ElementTree import fromstring

import pytest

from grader import questions
from grader.authoring.banks import Outgoing, moodle_xml, read_bank

HALF = Fraction(1, 2)


def imported(content):
    (question,) = read_bank("bank", content).questions
    return questions.load(question.content)


def exported(variant):
    return moodle_xml([Outgoing("q", (), [variant])])


def within_parts(variant):
    return questions.load({"kind": "parts", "prompt": "Stem", "parts": [questions.dump(variant)]})


def marked(variant, typed):
    (field,) = questions.form(variant, 0)[-1].fields
    typed = next((option.value for option in field.options if option.label == typed), typed)
    section = questions.mark(variant, 0, {field.name: typed}).sections[-1]
    return (section.credit, section.feedback) if section.feedback else section.credit


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        (
            "=frog#Yes =%50%toad#Near =Rana#Latin =%0%*#No",
            {"Frog": (1, "Yes"), "toad": (HALF, "Near"), "rana": (1, "Latin"), "cat": (0, "No")},
        ),
        ("=ran*om", {"random": 1, "RANSOM.": 1, "ranom": 1, "randoms": 0, "rom": 0}),
        ("=%0%* not * =*frog*", {"a frog": 1, "another frog": 1, "it is not a frog": 0}),
        ("=%50%fr* =frog =toad", {"frog": HALF, "toad": 1}),
        ("=frog =%0%cat =%50%*", {"cat": 0, "dog": HALF}),
        (r"=a\*b =%50%b\*a", {"a*b": 1, "axb": 0, "b * a": HALF, "bxa": 0}),
        ("#=1822:0 =%50%1822:2#Near", {"1822": 1, "1824": (HALF, "Near"), "1824.01": 0}),
        ("#=0:0 =42:0.5#Also", {"0": 1, "0.1": 0, "41.5": (1, "Also"), "42.51": 0}),
        ("#=5:1 =%0%9:2#High ~#Far", {"6": 1, "11": (0, "High"), "11.5": (0, "Far")}),
        ("#=1:0 =%50%10:1 =10:3", {"1": 1, "11": HALF, "13": 1, "14": 0}),
        ("#\n=5:1#Yes\n=%50%5:2#Near~#Far\n", {"7": (HALF, "Near"), "8": (0, "Far")}),
        ("T#Sorry#Good", {"True": (1, "Good"), "False": (0, "Sorry")}),
    ],
)
def test_credit_and_feedback_survive_an_import_and_an_export(answers, expected):
    first = imported(f"Q {{{answers}}}".encode())
    again = [imported(exported(each).content) for each in (first, within_parts(first))]
    for variant in (first, *again):
        assert {typed: marked(variant, typed) for typed in expected} == expected


def test_an_end_shared_with_an_earlier_range_is_right_with_a_warning():
    gift = b"Q {#=%50%0..1 =1..2}"
    assert [marked(imported(gift), typed) for typed in ("0.99", "1")] == [HALF, 1]
    assert "touches" in read_bank("bank", gift).warnings[0]


def test_a_stated_tolerance_does_not_spell_the_key():
    variant = imported(b"Q {#43.7:0.437}")
    assert questions.form(variant, 0)[0].instruction == "Give your answer to within 1%."
    assert [marked(variant, typed) for typed in ("44.137", "44.138")] == [1, 0]


@pytest.mark.parametrize(
    ("data", "also"),
    [
        ({"kind": "choice", "options": [{"text": "a", "right": True}, "b", "c"]}, "b"),
        ({"kind": "true-false", "answer": True}, "False"),
        ({"kind": "text", "answer": "a"}, "b"),
        ({"kind": "number", "answer": 1}, "2.5"),
    ],
)
def test_an_export_keeps_an_answer_that_a_regrade_accepted(data, also):
    variant = questions.load(data | {"prompt": "Q", "also": [also]})
    for export in map(exported, (variant, within_parts(variant))):
        assert (marked(imported(export.content), also), export.warnings) == (1, ())


def test_an_export_warns_of_an_accepted_answer_that_moodle_cannot_hold():
    options = [{"text": "a", "right": True}, "b"]
    data = {"kind": "multi-select", "prompt": "Q", "options": options, "also": ["- b"]}
    (warning,) = exported(questions.load(data)).warnings
    assert "other answers" in warning


def test_an_export_rounds_credit_to_what_moodle_allows_and_says_so():
    export = exported(imported(b"Q {=a =%62%b}"))
    assert marked(imported(export.content), "b") == Fraction(3, 5)
    assert export.warnings == ("q: a credit of 62% became 60%, which Moodle allows",)


def test_an_export_with_a_pinned_option_does_not_always_put_the_key_first():
    places = set()
    for n in range(20):
        options = [{"text": f"a{n}", "right": True}, f"b{n}", f"c{n}", {"text": "z", "last": True}]
        variant = questions.load({"kind": "choice", "prompt": "Q", "options": options})
        answers = fromstring(exported(variant).content).iter("answer")
        places.add([each.get("fraction") for each in answers].index("100"))
    assert places == {0, 1, 2}
