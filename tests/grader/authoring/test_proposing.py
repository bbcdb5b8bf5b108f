import ast
import html
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from grader.authoring.proposing import choices, profiling, trying
from grader.authoring.proposing.folders import folder
from grader.contract import Kind
from grader.questions import markup

RNG = np.random.default_rng(0)
X, NOISE = RNG.normal(size=(2, 300)).round(3)
DAYS = pd.date_range("2024-01-01", periods=300).astype(str)


def profiled(**columns):
    frame = profiling.read(pd.DataFrame(columns).to_csv(index=False).encode())
    return frame, profiling.describe(frame)


def proposed(**columns):
    frame, profile = profiled(**columns)
    return frame, choices.propose(profile, profile.columns[-1])


def tried(grader, frame, chosen):
    return trying.try_out(grader, frame, chosen, 1, lambda done: None)


def test_a_profile_counts_gaps_and_values():
    frame = profiling.read(
        b"n;when;ok;note\n1,5;31.01.2024;true;\n;01.02.2024;false;\n1,5;;true;\n"
    )
    found = [(c.holds, c.gaps, c.distinct) for c in profiling.describe(frame).columns]
    assert found == [("numbers", 1, 1), ("dates", 1, 2), ("true or false", 0, 2), ("nothing", 3, 0)]


def test_a_histogram_has_every_value_even_an_infinite_one():
    _, profile = profiled(x=X, wild=[np.inf, 1e308, -1e308, *X[3:]])
    counts = [[bar.count for bar in column.bars] for column in profile.columns]
    assert counts[0] == np.histogram(X, 12)[0].tolist()
    assert sum(counts[1]) == 300


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        (X, ("regression", "rmse", None)),
        ((50 * X).astype(int), ("regression", "rmse", None)),
        (np.arange(300) % 3, ("classification", "accuracy", None)),
        (np.where(np.arange(300) < 160, "yes", "no"), ("classification", "accuracy", "yes")),
        (np.where(X > 1, "fraud", "fine"), ("classification", "f1", "fraud")),
        (np.digitize(X, [0, 1.5]), ("classification", "f1_macro", None)),
    ],
)
def test_the_kind_metric_and_positive_class_follow_the_target(target, expected):
    _, chosen = proposed(x=NOISE, y=target)
    assert (chosen.kind, chosen.metric, chosen.positive) == expected


def test_identifiers_and_constants_are_left_out_and_dates_split_by_time():
    codes, squares = [f"A{n}" for n in range(300)], np.arange(300) ** 2
    _, chosen = proposed(row=range(300), code=codes, same=1, area=squares, day=DAYS, y=X)
    assert (chosen.left_out, chosen.split.time) == (("row", "code", "same"), "day")


def test_one_stray_word_does_not_make_an_identifier_of_a_measurement():
    _, chosen = proposed(amount=["about 3", *(np.arange(299) / 7).round(2)], y=X)
    assert chosen.left_out == ()


def test_names_and_values_stay_text_in_scripts_manifest_and_prompt(grader):
    names = ['"]; raise SystemExit #', "it's\n%%time {call}\\", r"``![a](b) \(x\) <b>|", "größe"]
    odd = '`</code> """ [a](https://example.org)'
    words = [f"order number {n} came late" for n in RNG.permutation(300)]
    columns = [X, np.where(NOISE > 0, odd, "plain"), words, np.where(X > 2, None, NOISE > 1)]
    target = 'y"\n[limits]'
    frame, chosen = proposed(
        **dict(zip(names, columns, strict=True)),
        day=DAYS,
        **{target: np.where(X + NOISE / 3 > 0.7, odd, "no")},
    )
    data, outcome = tried(grader, frame, chosen)
    assert outcome.can_publish, outcome
    assert [model.failure for model in outcome.models] == [""] * 4
    task = folder("odd", "Odd", chosen, data, outcome.texts).task
    assert (task.target, task.positive) == (target, odd)
    for script in ("starter.py", "reference.py"):
        nodes = ast.walk(ast.parse(outcome.texts[script]))
        assert set(names) <= {node.value for node in nodes if isinstance(node, ast.Constant)}
    page = markup.render(outcome.texts["prompt.md"])
    assert set(re.findall(r"<(\w+)", page)) == {"p", "code", "h2", "ul", "li"}
    spans = set(map(html.unescape, re.findall("<code>(.*?)</code>", page)))
    assert {odd, *(" ".join(name.split()) for name in names)} <= spans


def test_hidden_labels_have_no_say_in_the_choice_of_reference(grader):
    y = 3 * X + NOISE
    flipped = np.where(np.arange(300) < 180, y, 3 * np.abs(X) + NOISE)  # the latest 40% are hidden
    outcomes = [tried(grader, *proposed(x=X, day=DAYS, y=each))[1] for each in (y, flipped)]
    assert outcomes[0].models == outcomes[1].models
    assert [each.reference for each in outcomes] == ["linear", "linear"]
    assert [each.can_publish for each in outcomes] == [True, False]


@pytest.mark.parametrize("kind", [Kind.CLUSTERING, Kind.ANOMALY])
def test_tasks_without_supervision_get_a_reference_too(grader, kind):
    apart = np.arange(300) % (2 if kind is Kind.CLUSTERING else 12) == 0
    frame, chosen = proposed(a=X + 4 * apart, b=NOISE + 4 * apart, y=apart.astype(int))
    metric = "ari" if kind is Kind.CLUSTERING else "roc_auc"
    _, outcome = tried(grader, frame, replace(chosen, kind=kind, metric=metric))
    assert outcome.can_publish, outcome
    assert outcome.card.anchors.reference > 0.85
    assert outcome.starter_mark <= 0.3


def test_repeated_rows_block_until_they_are_left_out(grader):
    frame, chosen = proposed(
        x=np.tile(X, 2), z=np.tile(NOISE[::-1], 2), y=np.tile(3 * X + NOISE, 2)
    )
    assert [f.code for f in tried(grader, frame, chosen)[1].findings if f.blocks] == ["shared_rows"]
    _, outcome = tried(grader, frame, replace(chosen, drop_repeats=True, reference="forest"))
    assert (outcome.can_publish, outcome.repeated_rows, outcome.reference) == (True, 300, "forest")
