from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.utils import resample

from grader.authoring.generator import draws

QUESTIONS = Path(__file__).parents[2] / "courseware/lectures/units/02-data/questions"


def shown_table(prompt):
    lines = [line.strip("|").split("|") for line in prompt.splitlines() if line.startswith("|")]
    header, _, *rows = ([cell.strip() for cell in line] for line in lines)
    return pd.DataFrame(rows, columns=header).set_index(header[0])


def test_pandas_finds_exactly_the_keyed_faults_in_the_table_shown():
    for draw in draws(QUESTIONS / "find_the_faulty_rows.py", range(100)):
        shown = shown_table(draw["prompt"])
        dates = pd.to_datetime(shown.iloc[:, 0], format="%Y-%m-%d", errors="coerce")
        values = pd.to_numeric(shown.iloc[:, 1], errors="coerce")
        far = ~(values / values.median()).between(1 / 3, 3) & values.notna()
        faults = {"missing": values.isna(), "outlier": far, "format": dates.isna()}
        for part, (word, rows) in zip(draw["parts"], faults.items(), strict=True):
            assert word in part["prompt"]
            assert shown.index[rows].tolist() == [str(part["answer"])]


def test_missing_cells_are_those_that_hold_no_possible_count():
    for draw in draws(QUESTIONS / "count_missing_cells.py", range(100)):
        values = shown_table(draw["prompt"]).apply(pd.to_numeric, errors="coerce")
        assert (values == 0).any(axis=None)
        assert draw["answer"] == values.size - (values >= 0).to_numpy().sum()


def test_a_claim_about_a_stratum_agrees_with_scikit_learns_sample():
    truths = []
    for draw in draws(QUESTIONS / "sample_is_proportional.py", range(300)):
        counts, size, asked, claim = draw["inputs"].values()
        shown = shown_table(draw["prompt"])
        assert shown.iloc[:, 0].astype(int).tolist() == counts
        assert f"A sample of {size} " in draw["prompt"]
        assert f"The sample has {claim} " in draw["prompt"]
        assert f"“{shown.index[asked]}”" in draw["prompt"]
        groups = np.repeat(range(3), counts)
        sample = resample(groups, n_samples=size, replace=False, stratify=groups, random_state=0)
        assert draw["answer"] == (np.count_nonzero(sample == asked) == claim)
        truths.append(draw["answer"])
    assert 0.4 < np.mean(truths) < 0.6
