import numpy as np
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.tree import DecisionTreeRegressor

from grader.contract import Thresholds
from tests.grader.scoring.cases import score, scorer

rng = np.random.default_rng(0)
X, X_TRAIN = rng.normal(size=(2, 600, 2))
Y, Y_TRAIN = (5000 + 400 * x[:, 0] + rng.normal(0, 300, 600) for x in (X, X_TRAIN))
RARE, RARE_TRAIN = (x[:, 0] + rng.normal(0, 2, 600) > 2.8 for x in (X, X_TRAIN))


def diagnose(model, y=Y, train=Y_TRAIN, fitted_on=None, **fields):
    model.fit(X_TRAIN, train if fitted_on is None else fitted_on)
    kind, key = ("classification", "accuracy") if y.dtype == bool else ("regression", "mse")
    scoring = scorer(kind, key, y, train=train, **fields)
    scored = score(scoring, model.predict(X), model.predict(X_TRAIN))
    return {diagnosis.code: diagnosis for diagnosis in scored.diagnoses}


def test_a_sound_model_gets_no_diagnosis():
    assert diagnose(LinearRegression()) == {}


def test_constant_predictions_are_named_once():
    found = diagnose(LinearRegression(), fitted_on=np.zeros(600))
    assert [(code, each.topic) for code, each in found.items()] == [("constant", "baselines")]


def test_varying_probabilities_are_not_constant_though_the_labels_are():
    model = LogisticRegression(alpha=100).fit(X_TRAIN, RARE_TRAIN)
    scoring = scorer("classification", "log_loss", RARE, train=RARE_TRAIN)
    scored = scoring.score(scoring.read(model.predict(X), 600, model.predict_proba(X)))
    assert not model.predict(X).any()
    assert [each.code for each in scored.diagnoses] == ["ignored_minority"]


def test_a_model_worse_than_the_baseline_is_told_so():
    found = diagnose(LinearRegression(), fitted_on=10_000 - Y_TRAIN)
    assert list(found) == ["no_better_than_baseline"]
    assert found["no_better_than_baseline"].topic == "baselines"


def test_a_model_slightly_better_than_the_baseline_is_not():
    assert diagnose(LinearRegression(), fitted_on=4500 + Y_TRAIN / 10) == {}


def test_a_tree_grown_to_the_end_overfits():
    assert diagnose(DecisionTreeRegressor(random_state=0))["overfitting"].topic == "overfitting"


def test_a_shallow_tree_does_not():
    assert diagnose(DecisionTreeRegressor(max_depth=3, random_state=0)) == {}


def test_a_model_with_full_marks_is_not_said_to_overfit():
    assert diagnose(DecisionTreeRegressor(random_state=0), thresholds=Thresholds(1e6, 5e5)) == {}


def test_a_gap_that_a_few_public_rows_could_explain_is_not_overfitting():
    y = np.arange(45) % 2
    predicted = y ^ (np.arange(45) == 0) ^ (np.arange(45) == 3)  # 13 of 15 public rows
    assert score(scorer("classification", "accuracy", y), predicted, y).diagnoses == ()


def test_high_accuracy_that_ignores_the_rare_class_is_named():
    found = diagnose(LogisticRegression(), RARE, RARE_TRAIN)["ignored_minority"]
    assert found.topic == "imbalance"
    assert '"True"' in found.advice


def test_a_model_that_finds_the_rare_class_is_not():
    weighted = LogisticRegression(class_weight={True: 5, False: 1})
    assert (weighted.fit(X_TRAIN, RARE_TRAIN).predict(X) == RARE).mean() > 0.75
    assert "ignored_minority" not in diagnose(weighted, RARE, RARE_TRAIN)


def test_a_missed_class_of_ordinary_size_is_no_minority():
    y = np.arange(100) % 5
    assert score(scorer("classification", "accuracy", y), y.clip(0, 3)).diagnoses == ()


@pytest.mark.parametrize(
    ("scaled", "fix"),
    [
        ((Y_TRAIN - Y_TRAIN.mean()) / Y_TRAIN.std(), "StandardScaler"),
        ((Y_TRAIN - Y_TRAIN.min()) / np.ptp(Y_TRAIN), "StandardScaler"),
        (Y_TRAIN - Y_TRAIN.mean(), "StandardScaler"),
        (Y_TRAIN / 1000, "StandardScaler"),
        (np.log1p(Y_TRAIN), "np.exp"),
    ],
)
def test_a_target_left_scaled_is_named_first_with_a_fix_that_works(scaled, fix):
    found = next(iter(diagnose(LinearRegression(), fitted_on=scaled).values()))
    assert (found.code, found.topic) == ("scaled_target", "scaling")
    assert fix in found.fix
    names = {"model": LinearRegression()}
    exec(found.fix, names)
    assert diagnose(names["model"]) == {}


def test_a_standardised_target_is_noticed_when_its_mean_was_zero_anyway():
    centred = Y_TRAIN - 5000
    found = diagnose(LinearRegression(), Y - 5000, centred, centred / centred.std())
    assert "scaled_target" in found


@pytest.mark.parametrize("fitted_on", [Y_TRAIN + 2000, 4950 + Y_TRAIN / 100, X_TRAIN[:, 1]])
def test_bias_shrinkage_and_noise_are_not_scaling(fitted_on):
    assert "scaled_target" not in diagnose(LinearRegression(), fitted_on=fitted_on)


@pytest.mark.parametrize(
    ("predicted", "code"),
    [
        (Y_TRAIN + 50, None),
        (np.full(600, Y_TRAIN.mean()), "constant"),
        (Y_TRAIN[::-1], "no_better_than_baseline"),
        (Y_TRAIN / 1000, "scaled_target"),
    ],
)
def test_the_open_phase_stops_a_model_that_fails_on_its_own_rows(predicted, code):
    scoring = scorer("regression", "mse", Y, train=Y_TRAIN)
    found = scoring.open_diagnosis(scoring.read(predicted, 600))
    assert (found and found.code) == code


def test_the_open_phase_never_judges_against_secret_labels():
    scoring = scorer("anomaly", "average_precision", RARE)
    assert scoring.open_diagnosis(scoring.read(~RARE, 600)) is None


def test_anomaly_scores_that_fall_with_abnormality_are_told_to_turn_round():
    (found,) = score(scorer("anomaly", "roc_auc", RARE), -X[:, 0]).diagnoses
    assert "negate it" in found.advice
