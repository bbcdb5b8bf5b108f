import tomllib

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.special import expit, logit
from scipy.stats import bernoulli
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from tests.lectures.worked_answers import UNITS, claims, drawn, earns, right, shows


def model(theta, classes=(0, 1)):
    theta = np.atleast_2d(theta)
    fitted = LogisticRegression()
    fitted.intercept_, fitted.coef_, fitted.classes_ = theta[:, 0], theta[:, 1:], np.array(classes)
    return fitted


def test_the_score_and_probability_are_scikit_learns():
    for draw in drawn("sigmoid_probability"):
        theta, x = draw["inputs"].values()
        score, chance = (part["answer"] for part in draw["parts"])
        assert shows(draw, theta, x)
        assert score == pytest.approx(model(theta).decision_function([x])[0])
        assert chance == pytest.approx(model(theta).predict_proba([x])[0, 1])
        assert earns(draw, 1 / (1 + round(np.exp(-score), 3)), part=1)


def test_the_boundary_is_where_the_probability_meets_the_threshold():
    for draw in drawn("logistic_boundary_position"):
        (a, b), threshold = draw["inputs"].values()
        assert shows(draw, a, b, 0.5, threshold)
        for part, level in zip(draw["parts"], [0.5, threshold], strict=True):
            root = brentq(lambda x, a, b, t: expit(a + b * x) - t, -50, 50, (a, b, level))
            assert part["answer"] == pytest.approx(root)
        assert earns(draw, (round(logit(threshold), 2) - a) / b, part=1)


def test_binary_likelihood_and_log_loss_agree_with_scipy_and_scikit_learn():
    for draw in drawn("binary_likelihood_and_log_loss"):
        y, p = draw["inputs"].values()
        assert shows(draw, np.c_[y, p])
        assert draw["parts"][0]["answer"] == pytest.approx(bernoulli.pmf(y, p).prod())
        assert draw["parts"][1]["answer"] == pytest.approx(log_loss(y, p))
        assert earns(draw, -bernoulli.logpmf(y, p).round(3).mean(), part=1)


def test_multiclass_log_loss_is_scikit_learns():
    for draw in drawn("multiclass_log_loss"):
        y, p, classes = draw["inputs"].values()
        assert shows(draw, p)
        for label, row in zip(y, p, strict=True):
            assert f"| {classes[label]} | {row[0]} |" in draw["prompt"]
        assert draw["answer"] == pytest.approx(log_loss(y, p, labels=[0, 1, 2]))
        assert earns(draw, -np.log(p)[range(3), y].round(3).mean())


def test_one_vs_rest_picks_the_class_that_scikit_learn_predicts():
    for draw in drawn("one_vs_rest_prediction"):
        theta, x, classes = draw["inputs"].values()
        assert shows(draw, theta, x)
        assert right(draw) == model(theta, classes).predict([x]).tolist()


def test_the_worked_one_vs_rest_scores_give_the_third_class_in_practice():
    file = UNITS / "09-logistic-regression/questions/multiclass.toml"
    bank = tomllib.loads(file.read_text(encoding="utf-8"))
    (question,) = (q for q in bank["question"] if q["slug"] == "one-vs-rest-four-scores")
    assert shows(question, [0.1, 0.3, 0.4, 0.2])
    assert right(question) == ["The third class"]
    assert (bank | question).get("use", "practice") == "practice"


def test_a_claimed_label_is_true_when_scikit_learns_probability_gives_it():
    for draw in claims("logistic_label_claim"):
        theta, x, threshold, claimed = draw["inputs"].values()
        assert shows(draw, theta, threshold, x, claimed)
        assert draw["answer"] == ((model(theta).predict_proba([[x]])[0, 1] >= threshold) == claimed)
