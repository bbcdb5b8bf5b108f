import numpy as np
import pandas as pd
import pytest
from sklearn import datasets

from grader.datasets.audit import audit_data
from tests.grader.datasets.test_build import build, table, task_for

ROWS = 400
RARE = table(ROWS)["y"] == "rare"
NOISE = np.random.default_rng(5).normal(size=ROWS)
PRICE = np.exp(np.random.default_rng(6).normal(size=ROWS))


def audited(*frames, kind="classification", **split):
    found = audit_data(task_for(kind, **split), build(*frames, kind=kind, **split))
    return [(finding.code, finding.place, finding.blocks) for finding in found]


def later(**columns):
    """Hidden rows that repeat none of the training rows."""
    return table(ROWS, **{"x": NOISE, **columns})


def test_sound_data_has_no_finding():
    assert audited(table(ROWS, text=[f"note {n}" for n in NOISE], strong=RARE * 3 + NOISE)) == []


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer", "digits", "diabetes"])
def test_well_known_data_is_not_said_to_leak(name):
    frame = getattr(datasets, f"load_{name}")(as_frame=True).frame.rename(columns={"target": "y"})
    found = audited(frame, kind="regression" if name == "diabetes" else "classification")
    assert [code for code, _, blocks in found if blocks or code == "target_leak"] == []


@pytest.mark.parametrize(
    "leak",
    [
        RARE,
        RARE.map({True: "refunded", False: "kept"}),
        RARE * 100 + NOISE,
        np.arange(ROWS),
        np.where(RARE, NOISE, np.nan),
        [f"ticket {n}" if rare else None for n, rare in enumerate(RARE)],
    ],
)
def test_a_column_that_gives_the_class_away_blocks(leak):
    assert audited(table(ROWS, leak=leak)) == [("target_leak", "leak", True)]


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (PRICE * 1.2, [("target_leak", "other", True)]),
        (-np.log(PRICE), [("target_leak", "other", True)]),
        (np.log(PRICE) + NOISE / 25, [("target_leak", "other", False)]),
        (np.log(PRICE) + NOISE / 5, []),
    ],
)
def test_a_column_made_from_a_numeric_target_blocks_and_a_good_one_does_not(column, expected):
    assert audited(table(ROWS, y=PRICE, other=column), kind="regression") == expected


def test_clusters_may_lie_apart_on_one_axis_but_not_carry_their_label():
    found = audited(table(ROWS, apart=RARE * 100 + NOISE, label=RARE), kind="clustering")
    assert found == [("target_leak", "apart", False), ("target_leak", "label", True)]


@pytest.mark.parametrize(("copies", "blocks"), [(2, False), (100, True)])
def test_rows_shared_with_training_are_counted(copies, blocks):
    hidden = pd.concat([later(), table(ROWS).head(copies)])
    assert audited(table(ROWS), hidden) == [("shared_rows", "", blocks)]


def test_rows_of_a_few_categories_may_repeat():
    assert audited(table(ROWS)[["town", "y"]]) == [("shared_rows", "", False)]


def test_a_class_missing_from_a_side_is_found():
    three = np.where(np.arange(ROWS) % 7, table(ROWS)["y"], "new")
    assert audited(table(ROWS), later(y=three)) == [("missing_class", "training", True)]
    for train, hidden, blocks in ((three, table(ROWS)["y"], False), (three, "common", True)):
        assert audited(table(ROWS, y=train), later(y=hidden)) == [
            ("missing_class", "public", blocks),
            ("missing_class", "private", blocks),
        ]


def test_a_detector_may_be_trained_on_normal_rows_alone():
    assert audited(table(ROWS, y="common"), later(), kind="anomaly") == []


def test_categories_and_gaps_found_only_in_hidden_rows():
    hidden = later()
    hidden.loc[0, ["x", "town"]] = np.nan, "Ely"
    assert audited(table(ROWS), hidden) == [
        ("hidden_gaps", "x", True),
        ("hidden_categories", "town", False),
    ]


def test_too_few_public_rows_block():
    assert audited(table(60, y=NOISE[:60]), kind="regression") == [("too_few_rows", "public", True)]


@pytest.mark.parametrize(
    "size", [[f"{n % 9} kg" for n in range(ROWS)], ["1", "2"] * 195 + ["?"] * 10]
)
def test_numbers_that_stay_text_are_pointed_out(size):
    assert audited(table(ROWS, size=size)) == [("numbers_as_text", "size", False)]


def test_classes_that_differ_only_in_spelling_are_pointed_out():
    labels = np.random.default_rng(3).choice(["spam", "Spam", "ham"], ROWS)
    assert audited(table(ROWS, y=labels)) == [("lookalike_classes", "y", False)]


@pytest.mark.parametrize(
    ("rule", "code"), [("group", "shared_groups"), ("time", "overlapping_times")]
)
def test_a_pair_of_files_must_keep_the_rule_of_its_split(rule, code):
    assert audited(table(ROWS), later(), **{rule: "id"}) == [(code, "id", True)]
    assert audited(table(ROWS), later(id=table(ROWS)["id"] + ROWS), **{rule: "id"}) == []
