import numpy as np
import pytest
from sklearn import metrics

from tests.lectures.worked_answers import claims, drawn, earns, right, shows
from tests.lectures.worked_parts import answers, fixed, marked, mistake

METRICS = {
    "accuracy": metrics.accuracy_score,
    "precision": metrics.precision_score,
    "recall": metrics.recall_score,
    "f1": metrics.f1_score,
}


def labels(tp, fp, fn, tn):
    return np.repeat([[1, 0, 1, 0], [1, 1, 0, 0]], [tp, fp, fn, tn], axis=1)


def counts_shown(prompt):
    """Reads a confusion matrix by its headings, as a student must."""
    positive = prompt.split("*")[1]
    lines = [line[2:-2].split(" | ") for line in prompt.splitlines() if line.startswith("|")]
    (_, *columns), _, *rows = lines
    counts = {}
    for heading, *cells in rows:
        for column, cell in zip(columns, cells, strict=True):
            classes = dict(text.split(" ", 1) for text in (heading, column))
            truth = "t" if classes["Actual"] == classes["Predicted"] else "f"
            counts[truth + ("p" if classes["Predicted"] == positive else "n")] = int(cell)
    return counts


def matrix(y, y_hat):
    return metrics.confusion_matrix(y, y_hat, labels=[1, 0])


@pytest.mark.parametrize("name", METRICS)
def test_a_metric_is_that_of_the_matrix_shown(name):
    for draw in drawn(f"{name}_from_matrix"):
        assert counts_shown(draw["prompt"]) == draw["inputs"]
        assert draw["answer"] == pytest.approx(METRICS[name](*labels(**draw["inputs"])))


def test_the_five_labels_have_their_known_metrics():
    y, y_hat = [1, 1, 0, 0, 1], [1, 0, 1, 0, 1]
    question = fixed("classification-metrics", "five-labels-four-metrics")
    assert shows(question, y, y_hat)
    assert answers(question) == pytest.approx([0.6, 2 / 3, 2 / 3, 2 / 3])
    assert answers(question) == pytest.approx([score(y, y_hat) for score in METRICS.values()])


def test_recall_given_for_precision_is_named():
    for draw in drawn("precision_from_matrix"):
        recall = metrics.recall_score(*labels(**draw["inputs"]))
        assert "recall for precision" in mistake(draw, recall)


def test_f1_allows_rounded_steps_and_names_the_arithmetic_mean():
    for draw in drawn("f1_from_matrix"):
        scores = metrics.precision_recall_fscore_support(*labels(**draw["inputs"]), average=None)
        p, r = scores[0][1], scores[1][1]
        assert "arithmetic mean for F1" in mistake(draw, (p + r) / 2)
        for places in (3, 4):
            p_short, r_short = round(p, places), round(r, places)
            assert earns(draw, round(2 * p_short * r_short, places) / (p_short + r_short))


def test_a_matrix_from_labels_agrees_with_scikit_learn_and_its_transpose_is_named():
    for draw in drawn("confusion_matrix_from_labels"):
        y, y_hat = draw["inputs"].values()
        assert shows(draw, range(1, len(y) + 1), y, y_hat)
        assert (draw["rows"][0], draw["columns"][0]) == ("Actual 1", "Predicted 1")
        assert draw["answer"] == matrix(y, y_hat).tolist()
        assert "FP and FN swapped" in mistake(draw, *matrix(y_hat, y).flat)


def test_a_matrix_from_a_report_has_the_totals_reported():
    for draw in drawn("confusion_matrix_from_report"):
        cells = np.array(draw["answer"])
        totals = [cells.sum(), cells[:, 0].sum(), cells[0].sum(), cells[0, 0]]
        assert draw["rows"][0].startswith("Predicted")
        assert totals == list(draw["inputs"].values())
        assert shows(draw, totals)
        assert cells.min() > 0


def test_each_step_from_labels_to_f1_agrees_with_scikit_learn():
    for draw in drawn("from_labels_to_f1"):
        y, y_hat = draw["inputs"].values()
        scores = [score(y, y_hat) for score in METRICS.values()]
        assert shows(draw, y, y_hat)
        assert answers(draw) == pytest.approx([*matrix(y, y_hat).flat, *scores])


def test_metrics_that_follow_from_a_transposed_matrix_earn_their_credit():
    for draw in drawn("from_labels_to_f1")[:20]:
        y, y_hat = draw["inputs"].values()
        scores = [score(y_hat, y) for score in METRICS.values()]
        assert marked(draw, *matrix(y_hat, y).flat, *scores) == [0.5, 1, 1, 1, 1]


def test_accuracy_under_imbalance_agrees_with_scikit_learn():
    for draw in drawn("accuracy_under_imbalance"):
        n, rare, tp, fp = draw["inputs"].values()
        y, y_hat = labels(tp, fp, rare - tp, n - rare - fp)
        accuracies = [metrics.accuracy_score(y, guess) for guess in (0 * y, y_hat)]
        assert shows(draw, n, rare, tp, fp)
        assert answers(draw) == pytest.approx([*accuracies, metrics.recall_score(y, y_hat)])


def test_precision_for_a_rare_class_follows_from_bayes_rule():
    for draw in drawn("precision_for_a_rare_class"):
        rare, recall, alarms = draw["inputs"].values()
        odds = rare / (10_000 - rare) * recall / alarms
        assert shows(draw, rare, recall, alarms)
        assert draw["answer"] == pytest.approx(odds / (1 + odds))


def test_the_cheapest_classifier_has_the_least_weighted_errors():
    for draw in drawn("cheapest_classifier"):
        alarm, miss, errors = draw["inputs"].values()
        assert shows(draw, alarm, miss, errors)
        assert right(draw) == ["Model " + "ABC"[np.dot(errors, [alarm, miss]).argmin()]]


def test_a_claim_about_precision_and_recall_holds_when_false_alarms_are_the_fewer():
    for draw in claims("claim_about_precision_and_recall"):
        counts = counts_shown(draw["prompt"])
        higher = "precision" if counts["fp"] < counts["fn"] else "recall"
        assert counts == draw["inputs"]
        assert draw["answer"] == (f"Its {higher} is higher" in draw["prompt"])
