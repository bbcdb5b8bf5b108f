import numpy as np
import pandas as pd
import pytest

from grader.contract import AuthorError
from grader.datasets.packing import FormatError
from grader.scoring import predictions
from grader.scoring.predictions import PredictionError
from tests.grader.scoring.cases import score, scorer

BITS = [1, 0, 1, 1]
MAIL = ["spam", "ham", "spam", "spam"]


def refused(scoring, *arguments):
    with pytest.raises(PredictionError) as caught:
        scoring.read(*arguments)
    return caught.value


@pytest.mark.parametrize("kind", ["regression", "classification"])
@pytest.mark.parametrize(
    "given",
    [
        BITS,
        tuple(BITS),
        [1.0, 0.0, 1.0, 1.0],
        [True, False, True, True],
        [np.int8(1), np.False_, np.float32(1), 1],
        ["1", "0", "1.0", "1"],
        [[1], [0], [1], [1]],
        np.array(BITS, dtype=np.float16),
        np.array(BITS, dtype=np.uint8).reshape(-1, 1),
        pd.Series(BITS, index=[9, 3, 7, 1]),
        pd.Series(BITS, dtype="Int64"),
        pd.Series(BITS, dtype="category"),
        pd.DataFrame({"y": BITS}),
    ],
)
def test_every_usual_form_of_predictions_is_read(kind, given):
    key = "r2" if kind == "regression" else "accuracy"
    assert score(scorer(kind, key, BITS), given).metrics["hidden"] == {key: 1}


@pytest.mark.parametrize("given", [MAIL, np.array(MAIL), pd.Series(MAIL), pd.Categorical(MAIL)])
def test_text_labels_are_read(given):
    assert (
        score(scorer("classification", "accuracy", MAIL), given).metrics["hidden"]["accuracy"] == 1
    )


@pytest.mark.parametrize("given", [BITS, ["True", "FALSE", "true", "True"]])
def test_true_and_false_labels_match_other_spellings(given):
    scoring = scorer("classification", "f1", [True, False, True, True])
    assert score(scoring, given).metrics["hidden"] == {"f1": 1}


@pytest.mark.parametrize(
    ("kind", "labels", "given", "code", "came", "advice"),
    [
        ("classification", MAIL, BITS, "encoded_labels", "got 0, 1", "inverse_transform"),
        ("classification", [1, 2, 3, 3], [0, 1, 2, 2], "encoded_labels", "0, 1, 2", "1, 2, 3"),
        ("classification", [-1, 1, 1, 1], BITS, "encoded_labels", "got 0, 1", "-1, 1"),
        ("classification", BITS, [0.93, 0.1, 1, 1], "probabilities_for_labels", "0.93", "thresh"),
        ("classification", BITS, np.full((4, 2), 0.5), "wrong_shape", "(4, 2)", "predict_proba"),
        ("classification", MAIL, ["Spam"] * 4, "unknown_label", "'Spam'", "'ham', 'spam'"),
        ("classification", MAIL, ["ham", None, "ham", "ham"], "missing", "position 1", "Imputer"),
        ("classification", BITS, [1, 0, np.inf, 1], "probabilities_for_labels", "inf", "0, 1"),
        ("classification", BITS, [[1], [0, 1], [1], [1]], "not_labels", "[0, 1]", "flat list"),
        ("classification", BITS, None, "not_a_list", "got None", "return"),
        ("regression", BITS, [1.0] * 37, "wrong_length", "got 37", "Expected 4"),
        ("regression", BITS, [], "wrong_length", "got 0", "dropping"),
        ("regression", BITS, 2.5, "not_a_list", "type float", "each row"),
        ("regression", BITS, [1, 1, np.nan, np.nan], "missing", "2 of 4", "Imputer"),
        ("regression", BITS, ["nan"] * 4, "missing", "4 of 4", "Imputer"),
        ("regression", BITS, pd.array([1, pd.NA, 1, 1]), "missing", "position 1", "Imputer"),
        ("regression", BITS, np.ma.masked_equal(BITS, 0), "missing", "position 1", "Imputer"),
        ("regression", BITS, [1, 1, 1, -np.inf], "infinite", "-inf", "division by zero"),
        ("regression", BITS, [1, 1, 1, 1e200], "infinite", "1e+200", "overflow"),
        ("regression", BITS, [1, 1, 1, 10**5000], "not_numbers", "huge integer", "real number"),
        ("regression", BITS, MAIL, "not_numbers", "'spam'", "real number"),
        ("regression", BITS, np.ones(4) * 1j, "not_numbers", "1j", "real number"),
        ("anomaly", BITS, [0.1, np.nan, 0, 0], "missing", "position 1", "every row"),
        ("clustering", BITS, [0.25, 1, 1, 1], "not_clusters", "0.25", "fit_predict"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusal_says_what_came_and_how_to_fix_it(kind, labels, given, code, came, advice):
    keys = {"regression": "mse", "anomaly": "roc_auc", "clustering": "ari"}
    error = refused(scorer(kind, keys.get(kind, "accuracy"), labels), given, 4)
    assert error.code == code
    assert came in error.message
    assert came not in error.sealed
    assert advice in error.message
    assert advice in error.sealed
    assert str(error) == error.sealed


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (["age=41"] * 4, ["ham", "income=9", "x", "y"]),
        (["ham"] * 41, ["ham"] * 9),
        (np.zeros((4, 41)), np.zeros((9, 2, 3))),
        ([0.41] * 4, [0.9, 0.1, 0.2, 7.5]),
        ([None] * 4, ["ham", "ham", "ham", None]),
        (type("age_41", (), {})(), 9),
    ],
)
def test_sealed_message_is_the_same_whatever_was_smuggled(one, other):
    scoring = scorer("classification", "accuracy", MAIL)
    first, second = refused(scoring, one, 4), refused(scoring, other, 4)
    assert first.message != second.message
    assert (first.code, first.sealed) == (second.code, second.sealed)


def test_a_class_found_only_in_private_rows_is_never_named():
    scoring = scorer("classification", "accuracy", ["a", "secret", "b"] * 4, train=["a", "b"])
    assert "secret" not in refused(scoring, ["c"] * 12, 12).message
    scored = score(scoring, ["a"] * 12)
    assert scored.public.confusion.labels == ("a", "b")
    assert scored.private.confusion.labels == ("a", "b", "secret")


SPAM = np.array([0.9, 0.2, 0.6, 0.8])


@pytest.mark.parametrize(
    ("given", "order"),
    [
        (np.column_stack([1 - SPAM, SPAM]), None),
        (np.column_stack([SPAM, 1 - SPAM]), np.array(["spam", "ham"])),
        (pd.DataFrame({"spam": SPAM, "ham": 1 - SPAM}), None),
        (pd.DataFrame({"ham": 1 - SPAM}), None),
        (np.column_stack([1 - SPAM, SPAM]) * 1.01, None),
        (SPAM.tolist(), ["ham", "spam"]),
    ],
)
def test_probabilities_follow_the_models_own_order_of_classes(given, order):
    scoring = scorer("classification", "log_loss", MAIL, positive="spam")
    scored = scoring.score(scoring.read(MAIL, 4, given, order))
    assert scored.metrics["hidden"]["log_loss"] == pytest.approx(-np.log(0.9 * 0.8 * 0.6 * 0.8) / 4)


@pytest.mark.parametrize(
    ("given", "order", "code"),
    [
        (None, None, "no_probabilities"),
        (np.ones((4, 2)), None, "not_probabilities"),
        (SPAM * 100, None, "not_probabilities"),
        (np.full((4, 3), 1 / 3), None, "wrong_probability_shape"),
        (np.full((4, 2), 0.5), ["ham", "ham"], "wrong_probability_shape"),
        (np.full((4, 2), 0.5), [], "wrong_probability_shape"),
        (np.full((4, 2), 0.5), [0, 1], "encoded_labels"),
        (np.full((4, 2), np.nan), None, "missing"),
        (SPAM[:3], None, "wrong_length"),
    ],
)
def test_unusable_probabilities_are_refused(given, order, code):
    assert refused(scorer("classification", "log_loss", MAIL), MAIL, 4, given, order).code == code


def test_stored_predictions_that_no_longer_fit_the_task_are_refused():
    stored = predictions.to_bytes(scorer("classification", "accuracy", MAIL).read(MAIL, 4))
    with pytest.raises(PredictionError, match="scored on probabilities"):
        scorer("classification", "log_loss", MAIL).score(*predictions.from_bytes(stored))
    with pytest.raises(PredictionError, match="other data"):
        scorer("classification", "accuracy", MAIL * 2).score(*predictions.from_bytes(stored))
    with pytest.raises(PredictionError, match="another kind"):
        scorer("anomaly", "roc_auc", BITS).score(*predictions.from_bytes(stored))
    with pytest.raises(FormatError):
        predictions.from_bytes(stored[:-8])


@pytest.mark.parametrize(
    ("labels", "positive", "recall"),
    [
        (["x", "y", "y"], "x", 1),
        (["x", "y", "y"], "y", 0),
        ([2.0, 4.0, 4.0], "2", 1),
        ([False, True, True], "False", 1),
        ([0, 1, 1], "True", 0),
        ([1, -1, -1], None, 1),
    ],
)
def test_the_positive_class_is_the_one_named(labels, positive, recall):
    scoring = scorer("classification", "f1 recall", labels, positive=positive)
    assert score(scoring, [labels[0]] * 3).metrics["hidden"]["recall"] == recall


@pytest.mark.parametrize(
    ("kind", "key", "labels", "positive", "message"),
    [
        ("classification", "f1", MAIL, None, "name the positive class"),
        ("classification", "f1", MAIL, "Spam", "none of the classes 'ham', 'spam'"),
        ("classification", "f1", [0, 1, 2], None, "use f1_macro"),
        ("anomaly", "roc_auc", [1, -1, 1], None, "name the positive class"),
    ],
)
def test_an_unclear_positive_class_is_the_authors_error(kind, key, labels, positive, message):
    with pytest.raises(AuthorError, match=message):
        scorer(kind, key, labels, positive=positive)
