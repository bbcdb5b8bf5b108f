import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import preprocessing
from sklearn.impute import SimpleImputer

from tests.lectures.worked_answers import claims, drawn, earns, shows
from tests.lectures.worked_parts import marked, mistake


def column(values):
    return np.array(values, dtype=float).reshape(-1, 1)


@pytest.mark.parametrize("strategy", ["mean", "median"])
def test_a_gap_is_filled_as_scikit_learn_fills_it(strategy):
    for draw in drawn(f"impute_with_the_{strategy}"):
        values = draw["inputs"]["column"]
        imputer = SimpleImputer(strategy=strategy).fit(column(values))
        assert " | ".join(map(str, values)).replace("None", "missing") in draw["prompt"]
        assert draw["answer"] == pytest.approx(imputer.statistics_[0])


def test_min_max_scaling_agrees_with_scikit_learn_for_both_ranges():
    for draw in drawn("min_max_scale_a_value"):
        values, start, x = draw["inputs"].values()
        scaler = preprocessing.MinMaxScaler((start, 1)).fit(column(values))
        share = round((x - min(values)) / np.ptp(values) + 1e-9, 2)
        assert shows(draw, values, start, 1, x)
        assert draw["answer"] == pytest.approx(scaler.transform([[x]]).item())
        assert earns(draw, start + (1 - start) * share)


def test_mean_normalisation_is_min_max_scaling_centred():
    for draw in drawn("mean_normalise_a_value"):
        values, x = draw["inputs"].values()
        scaled = preprocessing.minmax_scale(values)
        assert shows(draw, values, x)
        assert draw["answer"] == pytest.approx(scaled[values.index(x)] - scaled.mean())


def test_a_z_score_agrees_with_scipy_and_allows_a_rounded_deviation():
    for draw in drawn("z_score_of_a_value"):
        values, x = draw["inputs"].values()
        place = values.index(x)
        assert shows(draw, values, x)
        assert draw["answer"] == pytest.approx(stats.zscore(values)[place])
        assert earns(draw, (x - np.mean(values)) / np.std(values).round(2))
        assert "n − 1 for n" in mistake(draw, stats.zscore(values, ddof=1)[place])


def test_unit_length_agrees_with_scikit_learn_and_allows_a_rounded_length():
    for draw in drawn("scale_to_unit_length"):
        row = draw["inputs"]["row"]
        assert shows(draw, row)
        assert draw["answer"] == pytest.approx(preprocessing.normalize([row]))
        assert marked(draw, *(row / np.linalg.norm(row).round(2)).round(2)) == [1]


def test_one_hot_rows_agree_with_pandas():
    for draw in drawn("one_hot_encode_rows"):
        values = draw["inputs"]["values"]
        dummies = pd.get_dummies(pd.Categorical(values, draw["columns"]), dtype=int)
        assert ", ".join(values) in draw["prompt"]
        assert draw["answer"] == dummies.to_numpy().tolist()


def test_the_columns_after_one_hot_encoding_are_as_many_as_pandas_makes():
    for draw in drawn("columns_after_one_hot"):
        numeric, a, b = draw["inputs"].values()
        frame = pd.DataFrame(np.zeros((12, numeric)))
        frame = frame.assign(a=np.arange(12) % a, b=np.arange(12) % b)
        assert shows(draw, numeric, a, b)
        assert draw["answer"] == pd.get_dummies(frame, columns=["a", "b"]).shape[1]


def test_label_codes_agree_with_scikit_learn():
    for draw in drawn("label_encode_a_column"):
        values = draw["inputs"]["values"]
        assert ", ".join(values) in draw["prompt"]
        assert draw["answer"] == [preprocessing.LabelEncoder().fit_transform(values).tolist()]


def test_equal_width_bins_hold_what_numpy_counts():
    for draw in drawn("equal_width_bins"):
        values = draw["inputs"]["values"]
        assert shows(draw, values)
        assert draw["answer"] == [np.histogram(values, 3)[0].tolist()]


def test_a_log_transform_agrees_with_numpy():
    for draw in drawn("log_transform_a_count"):
        assert shows(draw, draw["inputs"]["x"])
        assert draw["answer"] == pytest.approx(np.log1p(draw["inputs"]["x"]))


def test_resampling_leaves_as_many_rows_as_sampling_each_class_does():
    for draw in drawn("rows_after_resampling"):
        sizes = list(draw["inputs"].values())
        size = max(sizes) if "oversampling" in draw["prompt"] else min(sizes)
        classes = pd.Series(np.repeat([1, 0], sizes))
        assert shows(draw, sizes)
        assert draw["answer"] == len(classes.groupby(classes).sample(size, replace=True))


def test_a_claim_about_a_scaled_value_agrees_with_scikit_learn():
    for draw in claims("claim_about_a_scaled_value"):
        values, x = draw["inputs"].values()
        scaled = preprocessing.MinMaxScaler().fit(column(values)).transform([[x]]).item()
        assert shows(draw, values, x)
        assert draw["answer"] == (("above" if scaled > 0.5 else "below") in draw["prompt"])
