import io

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal, assert_series_equal

from grader.contract import AuthorError, Column, Kind, Split, Task
from grader.datasets.build import build_dataset
from grader.datasets.dataset import Dataset


def table(rows=1000, **columns):
    rng = np.random.default_rng(0)
    usual = {
        "id": rng.permutation(rows),
        "x": rng.normal(size=rows),
        "town": rng.choice(["Bath", "York"], rows),
        "y": np.where(np.arange(rows) < rows / 10, "rare", "common"),
    }
    return pd.DataFrame(usual | columns)


def task_for(kind="classification", pair=False, **split):
    source = {"train": "a.csv", "hidden": "b.csv"} if pair else {"data": "a.csv"}
    return Task("A task", Kind(kind), "y", split=Split(**split), **source)


def build(*frames, kind="classification", seed=1, **split):
    files = {
        name: frame.to_csv(index=False).encode()
        for name, frame in zip(("a.csv", "b.csv"), frames, strict=False)
    }
    return build_dataset(task_for(kind, len(frames) == 2, **split), files, seed)


def sides(data, name):
    hidden = data.hidden_features[name]
    return data.train_features[name], hidden[data.public], hidden[~data.public]


def test_every_row_lands_once_with_its_own_label():
    data = build(source := table())
    rows = pd.concat(
        [
            data.train_features.assign(y=data.train_labels),
            data.hidden_features.assign(y=data.hidden_labels),
        ]
    )
    assert_frame_equal(rows.set_index("id").sort_index(), source.set_index("id").sort_index())


def test_each_class_keeps_its_share_on_every_side():
    data = build(table())
    labels = data.hidden_labels
    parts = (data.train_labels, labels[data.public], labels[~data.public])
    assert [(len(y), (y == "rare").sum()) for y in parts] == [(700, 70), (90, 9), (210, 21)]


@pytest.mark.parametrize("seed", range(5))
def test_a_class_of_one_row_is_trained_on_and_one_of_two_is_tested_too(seed):
    data = build(table(100, y=["one", "two", "two"] + ["many"] * 97), seed=seed)
    assert set(data.train_labels) == {"one", "two", "many"}
    assert set(data.hidden_labels) == {"two", "many"}


def test_no_seed_hides_all_of_a_columns_gaps():
    source = table(40, size=[np.nan] + [1.5] * 39)
    assert all(build(source, seed=seed).train_features["size"].hasnans for seed in range(12))


def test_a_hidden_rows_position_tells_neither_its_side_nor_its_label():
    data = build(table(), table())
    position = np.arange(1000)
    assert abs(np.corrcoef(position, data.public)[0, 1]) < 0.1
    assert abs(np.corrcoef(position, data.hidden_labels == "rare")[0, 1]) < 0.1


def test_the_seed_alone_decides_the_split():
    hashes = [build(table(60), seed=seed).hash for seed in (1, 1, 2, -1, 2**200)]
    assert hashes[0] == hashes[1]
    assert len(set(hashes)) == 4


def test_the_hash_changes_with_one_hidden_label():
    train, hidden = table(50, y=np.arange(50.0)), table(20, y=np.arange(20.0))
    before = build(train, hidden, kind="regression").hash
    hidden.loc[3, "y"] += 1e-9
    assert build(train, hidden, kind="regression").hash != before


def test_a_group_stays_on_one_side():
    parts = sides(build(table(patient=np.arange(1000) // 10), group="patient"), "patient")
    assert [len(part) for part in parts] == [700, 90, 210]
    assert sum(part.nunique() for part in parts) == 100


@pytest.mark.parametrize("spelling", ["%d/%m/%Y", "%Y-%m-%dT%H:%M:%S+01:00"])
def test_a_time_split_hides_the_latest_stretch_in_order(spelling):
    day = np.random.default_rng(1).permutation(1000) // 4
    when = (pd.Timestamp("2024-01-01") + pd.to_timedelta(day, "D")).strftime(spelling)
    data = build(table(day=day, when=when), time="when")
    train, public, private = sides(data, "day")
    assert [*train, *data.hidden_features["day"]] == sorted(day)
    assert train.max() == 174 < public.min() <= public.max() < private.min()


def test_the_open_phases_sample_is_capped_and_unbroken_in_time():
    source = table(3000)
    assert build(source, time="id").sample.tolist() == list(range(1000))
    data = build(source)
    assert data.train_labels[data.sample].value_counts().to_dict() == {"common": 900, "rare": 100}


def test_features_have_the_dtypes_that_the_student_reads():
    train = table(30, rooms=3, lift=True, code="A1", sold="2024-01-31", note="x", level=1)
    hidden = table(20, rooms=3, lift=False, code="007", sold="2024-02-01", note=None, level=1.5)
    hidden = hidden.astype({"lift": object, "rooms": "Int64"})
    hidden.loc[0, ["rooms", "lift"]] = None
    data = build(train, hidden[hidden.columns[::-1]])
    students = pd.read_csv(io.BytesIO(data.train_csv))
    assert_series_equal(students.pop("y"), data.train_labels)
    assert_frame_equal(students, data.train_features, check_exact=True)
    assert_series_equal(students.dtypes, data.hidden_features.dtypes)
    assert set(data.hidden_features["code"]) == {"007"}
    assert set(data.hidden_features["level"]) == {1.5}
    assert data.hidden_features[["rooms", "lift"]].isna().sum().tolist() == [1, 1]


@pytest.mark.parametrize("kind", ["clustering", "anomaly"])
def test_unsupervised_tasks_keep_the_target_out_of_the_students_file(kind):
    data = build(table(50), kind=kind)
    assert b"rare" not in data.train_csv
    assert_frame_equal(pd.read_csv(io.BytesIO(data.train_csv)), data.train_features)


def test_a_generators_untidiness_is_kept():
    task = Task("A task", Kind.CLUSTERING, generate="data.py")
    data = build_dataset(task, {}, 1, b"price\n" + b'" $1,200 "\n' * 20)
    assert set(data.train_features["price"]) == {" $1,200 "}
    assert Dataset.from_bytes(data.to_bytes()).hidden_labels is None


def test_a_dataset_comes_back_from_its_bytes():
    data = build(table(60, gap=[None, "é"] * 30))
    back = Dataset.from_bytes(data.to_bytes())
    assert (back.hash, back.train_csv) == (data.hash, data.train_csv)
    assert_frame_equal(back.train_features, data.train_features, check_exact=True)
    assert_frame_equal(back.hidden_features, data.hidden_features, check_exact=True)
    assert_series_equal(back.train_labels, data.train_labels)
    assert_series_equal(back.hidden_labels, data.hidden_labels)
    assert back.public.tolist() == data.public.tolist()
    assert back.sample.tolist() == data.sample.tolist()


def test_columns_are_described_from_training_rows_alone():
    data = build(table(4, town=["Bath", None, "Bath", "Ely"]), table(10, town="secret"))
    assert data.columns()[2] == Column("town", "str", 1, ("Bath", "Ely"))


@pytest.mark.parametrize(
    ("frames", "options", "message"),
    [
        ([table(9).drop(columns="y")], {}, 'a.csv: column "y": .* the columns are "id"'),
        ([table(9)[["y"]]], {}, "only column"),
        ([table(3, y=["a", None, "b"])], {}, "missing in 1 of 3 rows, first in row 2"),
        ([table(3, y=["1", "tbc", "2"])], {"kind": "regression"}, 'holds "tbc"'),
        ([table(3, y=[1, np.inf, 2])], {"kind": "regression"}, "finite"),
        ([table(300, y=np.arange(300))], {}, "300 classes"),
        ([table(2)], {}, "too few rows"),
        ([table(50)], {"group": "town"}, "too few distinct values"),
        ([table(50)], {"time": "town"}, "is no time"),
        ([table(9), table(9).drop(columns="x")], {}, 'b.csv: column "x": only one of'),
        ([table(9), table(3, x=["1", "tbc", "2"])], {}, 'float64 in the training .* holds "tbc"'),
        ([table(9, sold="01/02/2024")], {}, 'a.csv: line 2, column "sold"'),
    ],
)
def test_unusable_data_is_the_authors_error_with_its_place(frames, options, message):
    with pytest.raises(AuthorError, match=message):
        build(*frames, **options)


@pytest.mark.slow
def test_a_million_rows_of_twenty_columns_are_admitted():
    block = np.random.default_rng(0).normal(size=(1000, 20)).round(4)
    text = pd.DataFrame(block, columns=[*"abcdefghijklmnopqrs", "y"]).to_csv(index=False)
    header, body = text.encode().split(b"\n", 1)
    data = build_dataset(task_for("regression"), {"a.csv": header + b"\n" + body * 1000}, 1)
    assert (data.train_features.shape, len(data.public)) == ((700_000, 19), 300_000)
    total = data.train_labels.sum() + data.hidden_labels.sum()
    assert total == pytest.approx(1000 * block[:, -1].sum())
