import base64
import random
from fractions import Fraction

import numpy as np
import pytest
from sklearn.metrics import precision_score

from grader import questions
from grader.authoring import drawing, variants
from grader.authoring.course import Question, Use
from grader.authoring.generator import draws
from grader.authoring.kit import signed, table, tidy
from grader.contract import AuthorError
from grader.questions.markup import images_in, render
from tests.grader.authoring.courses import QUESTIONS, generator, write_course
from tests.grader.questions.examples import GENERATORS


def question(source):
    return Question("a-sum", "unit", "topic", Use.BOTH, True, {"source": source})


@pytest.fixture(params=["confined", "unconfined"])
def sandbox(request):
    return request.getfixturevalue("grader").sandbox if request.param == "confined" else None


def test_a_seed_gives_its_variant_whatever_else_is_in_the_batch(sandbox):
    counting = generator('"answer": a + b + len(calls)', "calls.append(print(a))") + "calls = []"
    seeds = [3, 2**127, 0]
    made = variants.generate(question(counting), seeds, sandbox)
    assert made == variants.generate(question(counting), seeds[::-1], sandbox)[::-1]
    for seed, variant in made:
        rng = random.Random(seed)
        assert variant.answer == rng.randint(1, 99) + rng.randint(1, 99) + 1
    assert [seed for seed, _ in made] == seeds


@pytest.mark.parametrize(
    ("keys", "before"),
    [
        ("", "if a % 2: return None"),
        ('"mistakes": [("near", a + b + (0.4 if a % 2 else 1))]', "pass"),
        ('"accept": [0], "mistakes": [("another key", 0 if a % 2 else -1)]', "pass"),
        ("", 'if a % 2: return {"kind": "ordering", "prompt": "?", "items": ["x", "x"]}'),
    ],
)
def test_a_draw_that_cannot_be_marked_fairly_is_discarded(keys, before):
    kept = [seed for seed in range(20) if random.Random(seed).randint(1, 99) % 2 == 0]
    made = variants.generate(question(generator(keys, before)), range(20), None)
    assert [seed for seed, _ in made] == kept


def test_numpy_values_are_plain_and_inputs_and_undefined_mistakes_are_left_out(sandbox):
    keys = """"answer": np.int64(5), "accept": np.array([6.0]), "inputs": {"rng": rng},
        "mistakes": [("a", np.nan), {"name": "b", "answer": None}, ("c", Fraction(1, 2))]"""
    source = generator(keys, "import numpy as np; from fractions import Fraction")
    ((_, variant),) = variants.generate(question(source), [0], sandbox)
    data = questions.dump(variant)
    assert (data["answer"], data["accept"]) == (5, [6])
    assert data["mistakes"] == [{"name": "c", "answer": 0.5}]
    assert "inputs" not in data


@pytest.mark.parametrize(
    ("keys", "before", "message"),
    [
        ("", "a / 0", "a_sum.py: line 6, seed 4: ZeroDivisionError"),
        ("", "raise SystemExit", "line 6, seed 4: SystemExit"),
        ("", "return [a]", "must return a dict or None, not list"),
        ('"answer": float("nan")', "pass", "a_sum.py: seed 4, answer: should be a finite number"),
        ('"accept": {1}', "pass", "not set"),
        ('"explanation": "![A](gone.png)"', "pass", "seed 4, explanation: gone.png"),
    ],
)
def test_a_faulty_generator_is_reported_with_its_place(sandbox, keys, before, message):
    with pytest.raises(AuthorError, match=message):
        variants.generate(question(generator(keys, before)), [4, 5], sandbox)


def test_a_generator_cannot_read_the_hosts_files(grader, tmp_path):
    canary = tmp_path / "canary"
    canary.write_text("secret")
    source = generator(f'"prompt": open({str(canary)!r}).read()')
    with pytest.raises(AuthorError, match=r"PermissionError|FileNotFoundError"):
        variants.generate(question(source), [0], grader.sandbox)


@pytest.mark.parametrize(
    ("before", "message"),
    [
        ("for _ in range(10**9): pass", "line 6, seed 0: this draw ran out of time"),
        ("import os; os._exit(0)", "seed 0: the generator ended early"),
        ("return {'prompt': 'a' * 5_000_000}", "a variant may take 4 MB"),
    ],
)
def test_a_runaway_generator_is_stopped_and_the_next_runs(grader, monkeypatch, before, message):
    monkeypatch.setattr(drawing, "DRAW_SECONDS", 0.5)
    with pytest.raises(AuthorError, match=message):
        variants.generate(question(generator(before=before)), [0], grader.sandbox)
    assert len(variants.generate(question(generator()), [0], grader.sandbox)) == 1


def test_a_figure_is_an_svg_with_alternative_text_and_the_same_each_time(grader):
    first, again = (variants.generate(question(GENERATORS[1]), [1], grader.sandbox) for _ in "12")
    assert first == again
    (image,) = images_in(first[0][1].prompt)
    assert image.alt.startswith("Images missed: Cat ")
    assert b"<svg" in base64.b64decode(image.source.partition(",")[2])
    assert '<img src="data:image/svg+xml;base64,' in render(first[0][1].prompt)


def test_the_manuals_metric_question_is_short_and_agrees_with_scikit_learn(tmp_path):
    assert len(GENERATORS[0].splitlines()) <= 25
    made = list(draws(write_course(tmp_path) / QUESTIONS / "precision_from_counts.py", range(20)))
    assert len(made) > 15
    for each in made:
        counts = [each["inputs"][name] for name in ("tp", "fp", "fn", "tn")]
        expected = precision_score([1, 0, 1, 0], [1, 1, 0, 0], sample_weight=counts)
        assert each["answer"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("value", "decimals", "text"),
    [
        (0.285, 2, "0.29"),
        (2.5, 0, "3"),
        (0.1 + 0.2, 4, "0.3"),
        (-0.0001, 2, "0"),
        (1200.0, 2, "1200"),
        (Fraction(2, 3), 3, "0.667"),
        (np.array([1, 2.5]), 4, "1, 2.5"),
    ],
)
def test_numbers_are_written_as_people_round_them(value, decimals, text):
    assert tidy(value, decimals) == text


def test_a_term_carries_its_sign():
    assert [signed(3), signed(-0.5), signed(-1e-9)] == ["+ 3", "- 0.5", "+ 0"]


def test_a_table_keeps_each_cell_in_its_column():
    page = render("Before" + table(["a|b", "c"], [[np.float32(0.1), None]]) + "After")
    assert "<th>a|b</th>" in page
    assert "<td>0.1</td>\n<td></td>" in page
    assert "<p>After</p>" in page
    with pytest.raises(ValueError, match="needs 2 cells"):
        table(["a", "b"], [[1]])
