import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from scipy.optimize import minimize_scalar
from scipy.special import expit
from scipy.stats import bernoulli, binom, norm
from sklearn.neural_network import MLPRegressor

from tests.lectures.worked_answers import claims, drawn, earns, shows


def windows(width, height, depth, f, stride=1, padding=0):
    """Every patch that a filter meets, indexed by its position."""
    image = np.pad(np.zeros((width, height, depth)), [(padding, padding)] * 2 + [(0, 0)])
    return sliding_window_view(image, (f, f, depth))[::stride, ::stride, 0]


def test_the_bernoulli_estimate_is_the_numerical_maximum_of_the_likelihood():
    for draw in drawn("bernoulli_estimate"):
        trials, p = draw["inputs"].values()
        best = minimize_scalar(
            lambda q, y: -bernoulli.logpmf(y, q).sum(), bounds=(0, 1), args=(trials,)
        )
        assert shows(draw, trials, p)
        assert draw["parts"][0]["answer"] == pytest.approx(best.x, abs=1e-4)
        assert draw["parts"][1]["answer"] == pytest.approx(bernoulli.logpmf(trials, p).sum())
        assert earns(draw, bernoulli.logpmf(trials, p).round(2).sum(), part=1)


def test_the_gaussian_estimates_are_scipys_fit():
    for draw in drawn("gaussian_estimates"):
        mean, deviation = norm.fit(draw["inputs"]["values"])
        assert shows(draw, draw["inputs"]["values"])
        assert [part["answer"] for part in draw["parts"]] == pytest.approx([mean, deviation**2])


def test_a_neurons_output_agrees_with_numpy_and_scipy():
    for draw in drawn("neuron_output"):
        x, w, bias, activation = draw["inputs"].values()
        z = np.dot([1, *x], [bias, *w])
        output = {"sigmoid": expit(z), "ReLU": z.clip(0)}[activation]
        assert shows(draw, bias, np.c_[x, w])
        assert activation in draw["prompt"]
        assert [part["answer"] for part in draw["parts"]] == pytest.approx([z, output])
        if activation == "sigmoid":
            assert earns(draw, 1 / (1 + np.exp(-z).round(3)), part=1)


def test_the_parameter_count_is_that_of_a_scikit_learn_network():
    for draw in drawn("dense_parameter_count"):
        inputs, *hidden, outputs = draw["inputs"]["sizes"]
        network = MLPRegressor(hidden_layer_sizes=hidden, random_state=0)
        network.partial_fit(np.ones((2, inputs)), np.ones((2, outputs)))
        assert shows(draw, inputs, hidden, outputs)
        assert draw["answer"] == sum(array.size for array in network.coefs_ + network.intercepts_)


def test_each_filter_has_a_weight_for_every_value_of_a_patch_and_a_bias():
    for draw in drawn("convolution_parameter_count"):
        side, depth, f, filters = draw["inputs"].values()
        patch = windows(side, side, depth, f)[0, 0]
        assert shows(draw, filters, f, side, depth)
        assert draw["answer"] == np.tile(np.append(patch, 1), filters).size


def test_a_convolutions_output_has_the_shape_of_one_that_is_carried_out():
    for draw in drawn("convolution_output_size"):
        w, h, depth, filters, f, s, p = draw["inputs"].values()
        output = np.tensordot(windows(w, h, depth, f, s, p), np.ones((f, f, depth, filters)), 3)
        assert shows(draw, w, h, depth, filters, f, s, p)
        assert draw["answer"] == [list(output.shape)]


def test_a_claim_of_higher_likelihood_agrees_with_scipy():
    for draw in claims("bernoulli_likelihood_claim"):
        n, s, p, q = draw["inputs"].values()
        assert shows(draw, n, s, p, q)
        assert draw["answer"] == (binom.pmf(s, n, p) > binom.pmf(s, n, q))
