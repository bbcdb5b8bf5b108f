import numpy as np
import pytest
from scipy.cluster.vq import kmeans2, vq
from scipy.linalg import helmert
from scipy.spatial.distance import cdist, pdist
from sklearn.decomposition import PCA
from sklearn.metrics import silhouette_samples
from sklearn.neighbors import LocalOutlierFactor

from tests.lectures.worked_answers import claims, drawn, earns, shows
from tests.lectures.worked_parts import fixed


def test_one_iteration_of_k_means_is_scipys():
    for draw in drawn("k_means_iteration"):
        points, start = draw["inputs"].values()
        moved, labels = kmeans2(np.array(points, float), np.array(start, float), 1, minit="matrix")
        assign, update = draw["parts"]
        assert shows(draw, points, start)
        assert np.array(update["answer"]) == pytest.approx(moved)
        for point, label in zip(points, labels, strict=True):
            assert str(tuple(point)) in assign["categories"][f"Centroid {label + 1}"]


def test_the_sum_of_squares_equals_that_from_pairwise_distances():
    for draw in drawn("within_cluster_sum_of_squares"):
        clusters = draw["inputs"]["clusters"]
        distances = np.vstack([cdist(c, [np.mean(c, axis=0)]) for c in clusters])
        assert shows(draw, *clusters)
        assert draw["answer"] == pytest.approx(
            sum(pdist(c, "sqeuclidean").sum() / len(c) for c in clusters)
        )
        assert earns(draw, (distances.round(2) ** 2).round(2).sum())
        assert not earns(draw, draw["answer"] + 1)


def test_local_reachability_density_is_scikit_learns():
    for draw in drawn("local_reachability_density"):
        values, point = draw["inputs"].values()
        model = LocalOutlierFactor(2).fit(np.c_[values])
        assert shows(draw, values, point)
        assert draw["answer"] == pytest.approx(model._lrd[values.index(point)])


def test_the_local_outlier_factor_is_scikit_learns_up_to_the_rounding_of_the_table():
    for draw in drawn("lof_from_densities"):
        points, k, (own, *others) = draw["inputs"].values()
        expected = -LocalOutlierFactor(k).fit(points).negative_outlier_factor_[0]
        assert shows(draw, own, others, k)
        assert draw["answer"] == pytest.approx(
            expected, rel=0.0055 / own + 0.0055 / np.mean(others)
        )
        assert earns(draw, round(np.mean(others), 2) / own)
        assert earns(draw, np.mean(others) * round(1 / own, 2))
        assert earns(draw, (np.array(others) / own).round(2).mean())


def test_explained_variance_is_that_of_pca_on_data_with_those_eigenvalues():
    for draw in drawn("pca_explained_variance"):
        values, m, goal = draw["inputs"].values()
        data = helmert(len(values) + 1).T * np.sqrt(np.multiply(values, len(values)))
        pca = PCA().fit(data)
        assert shows(draw, values, m, goal)
        assert pca.explained_variance_ == pytest.approx(values)
        assert draw["parts"][0]["answer"] == pytest.approx(pca.explained_variance_ratio_[:m].sum())
        assert draw["parts"][1]["answer"] == PCA(goal / 100).fit(data).n_components_
        assert earns(draw, pca.explained_variance_ratio_[:m].round(3).sum(), part=0)


def test_a_claimed_assignment_is_true_when_scipy_makes_it():
    for draw in claims("k_means_assignment_claim"):
        point, centroids, claimed = draw["inputs"].values()
        (nearest,), _ = vq(np.array([point], float), np.array(centroids, float))
        assert shows(draw, centroids, point)
        assert draw["prompt"].endswith(f"to {'ABC'[claimed]}.")
        assert draw["answer"] == (nearest == claimed)


def test_the_silhouette_of_one_point_is_scikit_learns():
    question = fixed("clustering", "silhouette-of-one-point")
    assert shows(question, 1, 2, 4, 8, 10, 4)
    scores = silhouette_samples([[1], [2], [4], [8], [10]], [0, 0, 0, 1, 1])
    assert question["answer"] == pytest.approx(scores[2])
