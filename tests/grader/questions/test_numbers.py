from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader import questions
from grader.questions.numbers import Unreadable, parse, shown
from tests.grader.questions.examples import answer, marked

seeded = settings(derandomize=True, deadline=None)

SPELLINGS = {
    "0.667": [
        *("0.667", ".667", "0,667", ",667", "66.7%", "66,7 %", "6.67e-1", "6.67E−1", "+0.667"),
        *(" 0. 667 ", "0.6670", "= 0.667", "≈0.667", "6.67×10⁻¹", "6.67 * 10^-1", "6.67x10^(-1)"),
        *("０．６６７", "٠٫٦٦٧", "\u200b0.667\u00a0", "667/1000"),
    ],
    "2/3": ["2/3", "2 / 3", "⅔", "4÷6", "-2/-3", "0.2/0.3", "66 2/3%"],
    "-3.5": ["-3.5", "−3.5", "– 3,5", "-7/2", "-3 1/2", "-3½"],
    "1250": ["1250", "1250.", "1 250", "1\u202f250", "1'250", "1,250.0", "1.250,00", "1.25e3"],
    "1250000": ["1,250,000", "1.250.000", "1 250 000"],
    "1.25": ["1,25", "1.250", "1,2500"],
    "1234.567": ["1234,567", "1 234,567"],
    "100": ["10²", "10^2"],
}


@pytest.mark.parametrize(
    ("typed", "value"), [(typed, value) for value, all_ in SPELLINGS.items() for typed in all_]
)
def test_a_number_is_read_as_people_type_it(typed, value):
    assert parse(typed) == Fraction(value)


@pytest.mark.parametrize(
    "typed",
    [
        *("nan", "NaN", "inf", "-Infinity", "∞", "", "-", ".", "%", "e5", "five", "1/0", "1/2/3"),
        *("1 2", "1.2.3", "1,2,3", "1,25,000", "--1", "1_000", "0x10", "2^3", "3²", "1+1", "1-2"),
        *("1 250/3", "1 5/2", "1e999999999", "1e", "0.5 or 0.6", "5 cm", "1" * 101),
    ],
)
def test_what_is_not_one_number_is_refused(typed):
    with pytest.raises(Unreadable):
        parse(typed)


@pytest.mark.parametrize("typed", ["1,250", "-1,250", "1,250%", "1,250/2", "1,250e3", "١,٢٥٠"])
def test_a_comma_that_could_mean_either_is_never_guessed(typed):
    with pytest.raises(Unreadable, match=r"could be 1250 or 1\.250"):
        parse(typed)


@pytest.mark.parametrize(
    ("typed", "unit", "value"),
    [("5 cm", "cm", 5), ("$5", "$", 5), ("-$5", "$", -5), ("5%", "%", 5), ("5 m²", "m²", 5)],
)
def test_the_fields_own_unit_may_be_typed(typed, unit, value):
    assert parse(typed, unit) == value


@pytest.mark.parametrize("typed", ["5 mm", "5 km", "5%"])
def test_another_unit_is_refused(typed):
    with pytest.raises(Unreadable):
        parse(typed, "m")


@pytest.mark.parametrize(
    ("typed", "reading"),
    [("2/3", "0.666667"), ("66.7%", "0.667"), ("1e3", "1000"), ("1e-30", "1e-30"), ("-0", "0")],
)
def test_the_field_shows_how_it_was_read(typed, reading):
    variant = number(answer=1)
    assert list(questions.read(variant, 0, answer(variant, typed)).shown.values()) == [reading]


@seeded
@given(st.floats(allow_nan=False, allow_infinity=False))
def test_any_float_reads_as_python_reads_it(value):
    assert float(parse(repr(value))) == value
    assert float(parse(shown(parse(repr(value))))) == value


def number(**keys):
    return questions.load({"kind": "number", "prompt": "How much?", **keys})


@pytest.mark.parametrize(
    ("keys", "right", "wrong"),
    [
        ({"answer": 1 / 6, "decimals": 2}, ["0.17", "1/6", "0.167", "16.7%"], ["0.16", "0.2"]),
        ({"answer": 0.125, "decimals": 2}, ["0.12", "0.13"], ["0.1199", "0.1301"]),
        ({"answer": 0, "decimals": 2}, ["0", "-0.00", "0.005"], ["0.0051", "nan"]),
        ({"answer": 12345, "figures": 3}, ["12300", "1.23e4"], ["12400", "12000"]),
        ({"answer": -0.004567, "figures": 2}, ["-0.0046"], ["-0.0045", "0.0046"]),
        ({"answer": 0.3, "absolute": 0.1}, ["0.2", "0.4"], ["0.4001", "inf"]),
        ({"answer": -200, "relative": 0.01}, ["-198", "-202"], ["-197.9"]),
        ({"answer": 1, "decimals": 2, "absolute": 0.02}, ["1.02"], ["1.03"]),
        ({"answer": 0.1 * 3 * 10}, ["3", "3.0", "6/2"], ["3.01", "2.9999"]),
        ({"answer": 66.67, "decimals": 1, "unit": "%"}, ["66.7", "66.7%"], ["0.667"]),
        ({"answer": 1.414, "decimals": 2, "accept": [1.633]}, ["1.41", "1.63"], ["1.52"]),
    ],
)
def test_tolerances_have_the_stated_edges(keys, right, wrong):
    variant = number(**keys)
    assert [marked(variant, typed).credit for typed in right] == [1] * len(right)
    assert [marked(variant, typed).credit for typed in wrong] == [0] * len(wrong)


@seeded
@given(st.floats(-1e9, 1e9), st.integers(1, 6))
def test_a_key_rounded_as_asked_is_right(key, digits):
    assert marked(number(answer=key, decimals=digits), f"{key:.{digits}f}").credit == 1
    assert marked(number(answer=key, figures=digits), f"{key:.{digits}g}").credit == 1


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"decimals": 3, "absolute": 0.01}, "to 3 decimal places"),
        ({"decimals": 0}, "to the nearest whole number"),
        ({"figures": 1}, "to 1 significant figure"),
        ({"relative": 0.015}, "to within 1.5%"),
        ({"absolute": 0.5, "unit": "V"}, "to within 0.5 V"),
        ({}, "as a whole number"),
    ],
)
def test_the_form_states_the_precision(keys, words):
    assert (
        questions.form(number(answer=2, **keys), 0)[0].instruction == f"Give your answer {words}."
    )


@pytest.mark.parametrize(
    ("typed", "named"),
    [
        ("0.600", ("recall for precision", "accuracy for precision")),
        ("0.67", ("rounded too far",)),
        ("-0.667", ("wrong sign",)),
        ("66.7", ("100 times too large",)),
        ("0.123", ()),
    ],
)
def test_a_wrong_number_is_told_every_mistake_that_gives_it(typed, named):
    mistakes = [["recall for precision", 0.6, "See FN."], ["accuracy for precision", 0.6]]
    (section,) = marked(number(answer=2 / 3, decimals=3, mistakes=mistakes), typed).sections
    assert (section.credit, section.mistakes) == (0, named)
    assert all(name in section.feedback.lower() for name in named)


@pytest.mark.parametrize("key", [float("nan"), float("inf"), True, "3", 0.5])
def test_a_key_that_nobody_could_type_is_refused(key):
    with pytest.raises(questions.InvalidQuestion):
        number(answer=key)
